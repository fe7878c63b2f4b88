package main

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/sourcegraph/conc"
	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/leanctx/lean-ctx/index/ngram"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/retrieval/grep"
	"github.com/leanctx/lean-ctx/retrieval/grep/regex"
)

// sources lists the files that the paths stand for, each folder's in byte order.
func (g *grepRun) sources(cmd *cobra.Command, paths []string, pattern *regex.Pattern) (sources []grep.Source, err error) {
	selector, err := grep.NewSelector(g.globs, g.types, g.notTypes)
	if err != nil {
		return nil, err
	}
	var query ngram.Query
	if !g.search.Invert {
		query = ngram.NewQuery(pattern.Literals())
	}
	for _, name := range paths {
		switch info, err := os.Stat(cmp.Or(name, ".")); {
		case name == "-":
			sources = append(sources, grep.Source{Path: "<stdin>", Named: true, Input: os.Stdin})
		case err != nil:
			g.fail(name, errors.Unwrap(err))
		case info.IsDir():
			for _, file := range g.candidates(cmd, name, selector, query) {
				sources = append(sources, grep.Source{Path: file})
			}
		case isStream(name):
			if stream, err := os.Open(name); err != nil {
				g.fail(name, errors.Unwrap(err))
			} else {
				sources = append(sources, grep.Source{Path: name, Named: true, Input: stream})
			}
		case info.Mode().IsRegular() || name == os.DevNull:
			sources = append(sources, grep.Source{Path: name, Named: true})
		default:
			g.fail(name, "not a regular file; to search a stream, pipe it in and give - as the path")
		}
	}
	return sources, nil
}

// candidates walks a folder, and leaves out the files that the project's filters, if it has any, rule out.
func (g *grepRun) candidates(cmd *cobra.Command, folder string, selector *grep.Selector, query ngram.Query) (paths []string) {
	var filters *ngram.Filters
	var loading conc.WaitGroup
	cache, within := engine.FiltersAbove(config.UserDirs(), folder)
	useFilters := query != nil && cache != nil
	if useFilters {
		loading.Go(func() { filters = cache.Current() })
	}
	prefix := prefixOf(folder)
	listing := g.list(cmd, folder, walk.Options{RulesOnly: true, NoIgnore: g.noIgnore, NamesOnly: !useFilters, Override: selector.Override(prefix)})
	loading.Wait()
	for i, f := range listing.Files {
		listing.Files[i].Path = within + f.Path
	}
	for _, i := range filters.Candidates(listing.Files, query) {
		paths = append(paths, prefix+listing.Files[i].Path[len(within):])
	}
	if len(listing.Files) == 0 && !g.quiet && !g.failed {
		warn(cmp.Or(folder, "."), "no file was searched: see -g, -t and --no-ignore")
	}
	slices.Sort(paths)
	return paths
}

// isStream reports whether a path names a pipe that the shell has opened, as <(command) does.
// Any other FIFO may never get a writer.
func isStream(name string) bool {
	return name == "/dev/stdin" || strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/")
}

// inputWaits reports whether standard input is a pipe that holds data.
func inputWaits() bool {
	if info, err := os.Stdin.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return false
	}
	fds := []unix.PollFd{{Fd: 0, Events: unix.POLLIN}}
	_, err := unix.Poll(fds, 0)
	return err == nil && fds[0].Revents&unix.POLLIN != 0
}
