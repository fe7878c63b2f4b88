package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"text/tabwriter"
	"time"

	leanctx "github.com/leanctx/lean-ctx"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/handles"
)

// Speed times every command and tool of a lean-ctx binary, and the SDK of this one.
type Speed struct {
	Binary, Semble string
	Runs           int
	Only           *regexp.Regexp // of the jobs' names
}

// speedSettings turn stubs off, since they would make every lap but the first trivial.
const speedSettings = "tool_profile = 'power'\ncache_policy = 'off'\n"

// doors are the three ways into one project.
type doors struct {
	*track
	Speed
	mcp *server
	sdk *leanctx.Engine
}

// Run returns the timings, in a copy of a tree, as tables.
func (s Speed) Run(ctx context.Context, tree string) (_ string, err error) {
	work, err := os.MkdirTemp("", "lean-ctx-bench-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	d := &doors{track: &track{ctx: ctx, tree: work + "/main", cache: work + "/data", runs: s.Runs}, Speed: s}
	files, err := d.makeRepository(tree)
	if err = errors.Join(err, writeFile(d.cache+"/config.toml", speedSettings)); err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%d files. Medians of %d runs, in ms.\n\n", len(files), s.Runs)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tCLI\tits CPU\tMCP\tSDK\tlines\tpeer\tits time\tlines\tCLI/peer")

	// Before any server runs, since it would mend the index that each lap removes.
	if cold := *d.track; s.Only.MatchString("cold index") {
		cold.runs = min(s.Runs, 3)
		var peer runner
		if installed(s.Semble) {
			peer = cold.cold("semble", cold.search(s.Semble))
		}
		laps := cold.medians(cold.cold(indexFolder, cold.search(s.Binary)), nil, nil, peer)
		fmt.Fprintln(table, speedRow("cold index", s.Semble, laps))
		d.err = cold.err
	}
	if d.sdk, err = leanctx.Open(d.tree, leanctx.Options{DataDir: d.cache, AllowWrite: true, AllowExec: true}); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, d.sdk.Close()) }()
	subjects, err := d.subjects()
	if err = errors.Join(err, writeSamples(d.tree)); err != nil {
		return "", err
	}
	err = d.withServer(s.Binary, func(mcp *server) {
		d.mcp = mcp
		d.timeJobs(table, subjects)
		table.Flush()
		fmt.Fprintln(table, "\nten times the size\tCLI, usual\ttenfold\tratio\tMCP, usual\ttenfold\tratio")
		d.timeSizes(table, subjects)
	})
	table.Flush()
	return text.String(), errors.Join(d.err, err)
}

// subjects takes the best definition for each query, so that every lap asks about other code.
func (d *doors) subjects() (subjects []subject, err error) {
	handle, err := handles.New(config.DirsIn(d.cache)).Put(testLog(usualLog))
	if err != nil {
		return nil, err
	}
	for _, query := range speedQueries {
		found, err := d.sdk.SemanticSearch(d.ctx, query, leanctx.SearchOptions{})
		if err != nil {
			return nil, err
		}
		for _, hit := range found.Hits {
			if hit.Kind == "function" || hit.Kind == "method" {
				subjects = append(subjects, subject{query, handle, hit.Path, hit.Symbol, hit.Start})
				break
			}
		}
	}
	if len(subjects) == 0 {
		return nil, errors.New("the folder has no function to ask about")
	}
	return subjects, nil
}

func (d *doors) timeJobs(table *tabwriter.Writer, subjects []subject) {
	for i, first := range jobs(subjects[0], d.Semble) {
		if !d.Only.MatchString(first.name) {
			continue
		}
		// inTurn runs the job on each subject in turn.
		inTurn := func(door func(job) runner) runner {
			if door(first) == nil {
				return nil
			}
			n := -1
			return func() (Lap, error) {
				n++
				return door(jobs(subjects[n%len(subjects)], d.Semble)[i])()
			}
		}
		laps := d.medians(inTurn(d.byCLI), inTurn(d.byMCP), inTurn(d.bySDK), inTurn(d.byPeer))
		fmt.Fprintln(table, speedRow(first.name, append(first.peer, "")[0], laps))
	}
}

// speedRow takes the laps of the CLI, MCP, the SDK and a peer.
func speedRow(name, peerName string, laps []Lap) string {
	cli, peer := laps[0], laps[3]
	row := fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%d", name, ms(cli.Wall), ms(cli.CPU), ms(laps[1].Wall), ms(laps[2].Wall), cli.Lines)
	if peer.Wall == 0 {
		return row + "\t-\t-\t-\t-"
	}
	return row + fmt.Sprintf("\t%s\t%s\t%d\t%s", filepath.Base(peerName), ms(peer.Wall), peer.Lines, ratio(cli, peer))
}

func ratio(a, b Lap) string {
	if b.Wall == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", a.Wall.Seconds()/b.Wall.Seconds())
}

func (d *doors) byCLI(j job) runner {
	if j.command == nil {
		j.command = []string{"call", j.tool, "--json", encode(j.args)}
	}
	return d.prepared(j, d.program(append([]string{d.Binary}, j.command...)...))
}

func (d *doors) byMCP(j job) runner {
	if j.tool == "" {
		return nil
	}
	return d.prepared(j, func() (Lap, error) { return d.mcp.call(j.tool, j.args) })
}

func (d *doors) bySDK(j job) runner {
	if j.tool == "" {
		return nil
	}
	return d.prepared(j, func() (Lap, error) {
		start := time.Now()
		out, err := d.sdk.Call(d.ctx, j.tool, j.args)
		if out.Failed {
			err = fmt.Errorf("%s failed: %s", j.tool, out.Text)
		}
		return Lap{Wall: time.Since(start)}, err
	})
}

func (d *doors) byPeer(j job) runner {
	if j.peer == nil || !installed(j.peer[0]) {
		return nil
	}
	return d.program(j.peer...)
}

func (d *doors) prepared(j job, run runner) runner {
	if j.before == nil {
		return run
	}
	return after(func() error { return j.before(d.track) }, run)
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func writeFile(name, text string) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o700))
}
