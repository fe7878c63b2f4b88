package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"
)

// A Race is one job, done in turns by lean-ctx and by a peer.
type Race struct {
	Name       string
	Ours, Peer Lap
}

// A Lap is the time that a job took, and its lines of output, so that doing less cannot pass for speed.
type Lap struct {
	Wall, CPU time.Duration
	Lines     int
	Peak      int64 // bytes of memory, of the largest process
}

type runner func() (Lap, error)

// A track is where races are run: a tree, and a cache folder that starts empty.
type track struct {
	ctx         context.Context
	tree, cache string
	runs        int
	races       []Race
	err         error
}

func (t *track) race(name string, ours, peer runner) {
	laps := t.medians(ours, peer)
	t.races = append(t.races, Race{name, laps[0], laps[1]})
}

// medians has the runners take turns, so that a busy machine slows them all. A nil one gets a zero lap.
func (t *track) medians(runners ...runner) []Lap {
	laps := make([][]Lap, len(runners))
	for range t.runs {
		for i, run := range runners {
			var lap Lap
			if run != nil && t.err == nil {
				lap, t.err = run()
			}
			laps[i] = append(laps[i], lap)
		}
	}
	medians := make([]Lap, len(runners))
	for i := range laps {
		medians[i] = medianLap(laps[i])
	}
	return medians
}

func medianLap(laps []Lap) Lap {
	var wall, cpu []time.Duration
	var peak int64
	for _, lap := range laps {
		wall, cpu, peak = append(wall, lap.Wall), append(cpu, lap.CPU), max(peak, lap.Peak)
	}
	slices.Sort(wall)
	slices.Sort(cpu)
	return Lap{wall[len(laps)/2], cpu[len(laps)/2], laps[0].Lines, peak}
}

func (t *track) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.ctx, name, args...)
	cmd.Dir = t.tree
	cmd.Env = append(cmd.Environ(), "LEAN_CTX_DATA_DIR="+t.cache, "LEAN_CTX_CONFIG_DIR=", "LEAN_CTX_CACHE_DIR=", "SEMBLE_CACHE_LOCATION="+t.cache+"/semble")
	return cmd
}

func (t *track) program(argv ...string) runner {
	return func() (Lap, error) {
		cmd, start := t.command(argv[0], argv[1:]...), time.Now()
		out, err := cmd.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() != 1 { // 1 is for no match
			return Lap{}, fmt.Errorf("%s: %w: %s", cmd, err, exit.Stderr)
		} else if !ok && err != nil {
			return Lap{}, err
		}
		return Lap{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), bytes.Count(out, []byte("\n")), peakOf(cmd.ProcessState)}, nil
	}
}

func peakOf(state *os.ProcessState) int64 { return state.SysUsage().(*syscall.Rusage).Maxrss * rssUnit }

// RacesText lays races out as a table. A ratio under 1 is in lean-ctx's favour.
func RacesText(races []Race) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tms\tpeer\tratio\tCPU ms\tpeer\tlines\tpeer\tMB\tpeer")
	for _, r := range races {
		fmt.Fprintf(table, "%s\t%s\t%s\t%.3f\t%s\t%s\t%d\t%d\t%d\t%d\n", r.Name, ms(r.Ours.Wall), ms(r.Peer.Wall),
			r.Ours.Wall.Seconds()/r.Peer.Wall.Seconds(), ms(r.Ours.CPU), ms(r.Peer.CPU), r.Ours.Lines, r.Peer.Lines, r.Ours.Peak/1e6, r.Peer.Peak/1e6)
	}
	table.Flush()
	return text.String()
}

func ms(d time.Duration) string {
	if d == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", d.Seconds()*1000)
}
