package bench

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/retrieval"
)

//go:embed time_semble.py
var timeSemble string

var speedQueries = []string{
	"retry after failure", "where are request headers parsed", "validate user input before saving it", "close idle connections",
	"how is the configuration loaded from a file", "escape html in templates", "compare two passwords in constant time",
	"write a log message with a timestamp", "ParseDuration", "limit the size of an uploaded file", "match a path against a route pattern",
}

// Warm laps are short, so they are run this many times as often as cold ones.
const warmLaps = 11

// eachQuery runs the queries in turn.
func eachQuery(run func(query string) (Lap, error)) runner {
	n := -1
	return func() (Lap, error) {
		n++
		return run(speedQueries[n%len(speedQueries)])
	}
}

func (t *track) search(program string) runner {
	return eachQuery(func(query string) (Lap, error) { return t.program(program, "search", "-k", "10", query)() })
}

func (s *server) search() runner {
	return eachQuery(func(query string) (Lap, error) { return s.call("ctx_semantic_search", arguments{"query": query}) })
}

// after prepares each run, off the clock.
func after(prepare func() error, run runner) runner {
	return func() (Lap, error) {
		if err := prepare(); err != nil {
			return Lap{}, err
		}
		return run()
	}
}

const indexFolder = "cache/index"

// cold empties a folder of the cache before each run.
func (t *track) cold(folder string, run runner) runner {
	return after(func() error { return os.RemoveAll(filepath.Join(t.cache, folder)) }, run)
}

// RaceSemble times a lean-ctx binary's search in a tree against semble's, which is installed in a virtual environment.
func RaceSemble(ctx context.Context, binary, venv, tree string, runs int) (_ []Race, err error) {
	t := &track{ctx: ctx, tree: tree, runs: runs}
	if t.cache, err = os.MkdirTemp("", "lean-ctx-bench-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(t.cache)
	semble := filepath.Join(venv, "bin/semble")
	t.race("cold index, to the first answer", t.cold(indexFolder, t.search(binary)), t.cold("semble", t.search(semble)))
	t.runs = warmLaps
	t.race("warm query, as a command", t.search(binary), t.search(semble))
	if t.runs = runs * warmLaps * 5; t.err == nil {
		err = t.raceServers(binary, filepath.Join(venv, "bin/python"))
	}
	return t.races, errors.Join(t.err, err)
}

func (t *track) raceServers(binary, python string) (err error) {
	// Otherwise the servers would build grep's filters during the first laps of both sides.
	if _, err := t.program(binary, "index", "build")(); err != nil {
		return err
	}
	peer, err := t.start(python, "-c", timeSemble)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, peer.stop()) }()
	inPython := func(query string) (lap Lap, err error) {
		fmt.Fprintln(peer.in, query)
		err = peer.replies.Decode(&lap)
		return lap, err
	}
	e, err := engine.Open(t.tree, engine.Options{Dirs: config.DirsIn(t.cache), Watch: true})
	if err != nil {
		return err
	}
	defer e.Close()
	e.StartIndexing()
	ours, err := t.server(binary)
	if err != nil {
		return err
	}
	t.race("warm query, in process", eachQuery(func(query string) (Lap, error) {
		start := time.Now()
		result, err := e.Search(t.ctx, "", retrieval.Request{Text: query})
		if err != nil {
			return Lap{}, err
		}
		return Lap{Wall: time.Since(start), Lines: len(result.Hits)}, nil
	}), eachQuery(inPython))
	t.race("warm query, ours over MCP", ours.search(), eachQuery(inPython))
	return ours.stop()
}
