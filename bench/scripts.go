package bench

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// grepCases are six kinds of pattern. The first is also asked of a server.
var grepCases = []struct{ kind, pattern string }{
	{"rare literal", `ErrUnexpectedEOF`},
	{"literals and classes", `func \(\w+ \*?\w+\) Close\(`},
	{"any case", `(?i)deadline`},
	{"alternatives", `TODO|FIXME|XXX`},
	{"inner literal", `\w+Timeout\b`},
	{"no literal", `[A-Z]{3,}[0-9]{3,}`},
}

// findCases are patterns, each with the flag that makes fd read it as find does.
var findCases = []struct{ kind, pattern, flag string }{
	{"substring", "reader", "--fixed-strings"},
	{"glob", "*_test.go", "--glob"},
}

// A Race is one job, done in turns by lean-ctx and by a peer.
type Race struct {
	Name       string
	Ours, Peer Lap
}

// A Lap is the time that a job took, and its lines of output, so that doing less cannot pass for speed.
type Lap struct {
	Wall, CPU time.Duration
	Lines     int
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

// RaceScripts times a lean-ctx binary's grep, find and ctx_search against ripgrep and fd in a tree.
func RaceScripts(ctx context.Context, binary, tree string, runs int) ([]Race, error) {
	fd, err := exec.LookPath("fdfind") // Debian's name
	if err != nil {
		fd = "fd"
	}
	t := &track{ctx: ctx, tree: tree, runs: runs}
	if t.cache, err = os.MkdirTemp("", "lean-ctx-bench-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(t.cache)

	ripgrep := func(pattern string) runner {
		return t.program("rg", "--no-config", "--hidden", "--glob=!.git", "-n", pattern)
	}
	raceGreps := func(state string) {
		for _, c := range grepCases {
			t.race("grep, "+state+": "+c.kind, t.program(binary, "grep", c.pattern), ripgrep(c.pattern))
		}
	}
	for _, c := range findCases {
		t.race("find: "+c.kind, t.program(binary, "find", c.pattern), t.program(fd, "--hidden", "--exclude=.git", c.flag, c.pattern))
	}
	raceGreps("no index")
	if t.err == nil {
		_, t.err = t.program(binary, "index", "build")()
	}
	raceGreps("indexed")
	if t.err != nil {
		return nil, t.err
	}
	search, stop, err := t.server(binary, grepCases[0].pattern)
	if err != nil {
		return nil, err
	}
	t.race("ctx_search, warm: "+grepCases[0].kind, search, ripgrep(grepCases[0].pattern))
	return t.races, errors.Join(t.err, stop())
}

// race alternates the two, so that a busy machine slows both, and keeps the medians.
func (t *track) race(name string, ours, peer runner) {
	var laps [2][]Lap
	for range t.runs {
		for i, run := range []runner{ours, peer} {
			if t.err != nil {
				return
			}
			var lap Lap
			lap, t.err = run()
			laps[i] = append(laps[i], lap)
		}
	}
	t.races = append(t.races, Race{name, medianLap(laps[0]), medianLap(laps[1])})
}

func medianLap(laps []Lap) Lap {
	var wall, cpu []time.Duration
	for _, lap := range laps {
		wall, cpu = append(wall, lap.Wall), append(cpu, lap.CPU)
	}
	slices.Sort(wall)
	slices.Sort(cpu)
	return Lap{wall[len(laps)/2], cpu[len(laps)/2], laps[0].Lines}
}

func (t *track) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.ctx, name, args...)
	cmd.Dir = t.tree
	cmd.Env = append(cmd.Environ(), "LEAN_CTX_DATA_DIR="+t.cache, "LEAN_CTX_CACHE_DIR="+t.cache)
	return cmd
}

func (t *track) program(name string, args ...string) runner {
	return func() (Lap, error) {
		cmd, start := t.command(name, args...), time.Now()
		out, err := cmd.Output()
		if err != nil && cmd.ProcessState.ExitCode() != 1 { // 1 is for no match
			return Lap{}, fmt.Errorf("%s: %w", cmd, err)
		}
		return Lap{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), bytes.Count(out, []byte("\n"))}, nil
	}
}

// warmUp is the time that a server gets to start watching.
const warmUp = 3 * time.Second

// server starts an MCP server, and returns a call of ctx_search with the default limit.
func (t *track) server(binary, pattern string) (search runner, stop func() error, err error) {
	cmd := t.command(binary, "mcp")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, nil, err
	}
	stop = func() error { return errors.Join(in.Close(), cmd.Wait()) }
	replies := json.NewDecoder(bufio.NewReader(out))
	ask := func(method, params string) (Lap, error) {
		var reply struct {
			Result *struct {
				IsError bool
				Content []struct{ Text string }
			}
		}
		start := time.Now()
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
		if err := replies.Decode(&reply); err != nil || reply.Result == nil || reply.Result.IsError {
			return Lap{}, errors.Join(fmt.Errorf("the server failed %s: %v", method, reply.Result), err)
		}
		lap := Lap{Wall: time.Since(start)}
		for _, content := range reply.Result.Content {
			lap.Lines += strings.Count(content.Text, "\n") + 1
		}
		return lap, nil
	}
	if _, err := ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}`); err != nil {
		return nil, nil, errors.Join(err, stop())
	}
	_, _ = io.WriteString(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n") // a failure shows in the next call
	time.Sleep(warmUp)
	return func() (Lap, error) {
		return ask("tools/call", fmt.Sprintf(`{"name":"ctx_search","arguments":{"pattern":%q}}`, pattern))
	}, stop, nil
}

// RacesText lays races out as a table. A ratio under 1 is in lean-ctx's favour.
func RacesText(races []Race) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tms\tpeer\tratio\tCPU ms\tpeer\tlines\tpeer")
	ms := func(d time.Duration) string {
		if d == 0 {
			return "-"
		}
		return fmt.Sprintf("%.1f", d.Seconds()*1000)
	}
	for _, r := range races {
		fmt.Fprintf(table, "%s\t%s\t%s\t%.2f\t%s\t%s\t%d\t%d\n", r.Name, ms(r.Ours.Wall), ms(r.Peer.Wall),
			r.Ours.Wall.Seconds()/r.Peer.Wall.Seconds(), ms(r.Ours.CPU), ms(r.Peer.CPU), r.Ours.Lines, r.Peer.Lines)
	}
	table.Flush()
	return text.String()
}
