package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/gob"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/sourcegraph/conc/iter"
	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

// Each line is a Debian 12 source package, its version and its main license.
//
//go:embed sources.tsv
var sourceList string

// Each project gives at most this much text, so that a compiler or a cloud does not drown the rest.
const (
	maxCodeBytes  = 6 << 20
	maxProseBytes = 1 << 19
	maxFileBytes  = 1 << 19
)

type source struct{ name, version string }

// base is how Debian names the package's files: without the version's epoch.
func (s source) base() string { return s.name + "_" + s.version[strings.Index(s.version, ":")+1:] }

// loadProjects returns the text of every source in the list, by way of a cache in dir.
func loadProjects(list, dir string) ([]*project, error) {
	var sources []source
	var missing []string
	for line := range strings.Lines(list) {
		fields := strings.Fields(line)
		if len(fields) < 3 {
			return nil, fmt.Errorf("%q is not a name, a version and a license", line)
		}
		s := source{fields[0], fields[1]}
		if _, err := os.Stat(filepath.Join(dir, s.base()+".gob")); err != nil {
			missing = append(missing, s.name+"="+s.version)
		}
		sources = append(sources, s)
	}
	if len(missing) > 0 {
		log.Printf("downloading %d source packages", len(missing))
		// apt checks each file against the signed index.
		if err := runIn(dir, "apt-get", append([]string{"source", "--download-only", "--only-source"}, missing...)...); err != nil {
			return nil, err
		}
	}
	return iter.MapErr(sources, func(s *source) (*project, error) { return s.load(dir) })
}

func (s source) load(dir string) (*project, error) {
	cache := filepath.Join(dir, s.base()+".gob")
	encoded, err := os.ReadFile(cache)
	if err != nil {
		if encoded, err = s.unpack(dir); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
		if err := renameio.WriteFile(cache, encoded, 0o644); err != nil {
			return nil, err
		}
	}
	p := new(project)
	return p, gob.NewDecoder(bytes.NewReader(encoded)).Decode(p)
}

// unpack returns the encoded project of a downloaded package.
func (s source) unpack(dir string) ([]byte, error) {
	scratch, err := os.MkdirTemp(dir, "unpack")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	root := filepath.Join(scratch, "source")
	if err := runIn(dir, "dpkg-source", "--no-check", "--no-copy", "--skip-debianization", "-x", s.base()+".dsc", filepath.Join(filepath.Base(scratch), "source")); err != nil {
		return nil, err
	}
	read := readProject
	if s.name == "wordnet" {
		read = readWordNet
	}
	p, err := read(root)
	if err != nil {
		return nil, err
	}
	log.Printf("%s: %d passages", s.name, len(p.Passages))
	var encoded bytes.Buffer
	err = gob.NewEncoder(&encoded).Encode(p)
	return encoded.Bytes(), err
}

func runIn(dir, program string, args ...string) error {
	command := exec.CommandContext(context.Background(), program, args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// foreignFolder holds packaging, translations or other projects' code, under licenses of their own.
var foreignFolder = regexp.MustCompile(`(?i)^(\..*|debian|_?vendor.*|node_modules|externals?|third.?party|contrib|locales?|translations?|i18n|packages_?bundled|_?build)$`)

// isForeign finds the marks of copyleft files, and of copies from the projects that search is measured on.
func isForeign(text []byte) bool {
	return slices.ContainsFunc([]string{
		"General Public", "GPL-", "Mozilla Public",
		"The Go Authors", "libuv project", `"uv.h"`, "Victor Zverovich", "package com.google.gson", "Kenneth Reitz", "SymPy Development",
	}, func(mark string) bool { return bytes.Contains(text[:min(len(text), 1500)], []byte(mark)) })
}

// readProject reads a sample of the files that people wrote, spread over the whole tree.
func readProject(root string) (*project, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && foreignFolder.MatchString(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular():
			names = append(names, name)
		}
		return nil
	})
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(xxh3.HashString(a), xxh3.HashString(b)) })

	const unwanted = document.Test | document.Vendored | document.Generated | document.Data | document.Changelog
	left := map[document.Traits]int{0: maxCodeBytes, document.Prose: maxProseBytes}
	p := newProject()
	for number, name := range names {
		traits := document.TraitsOf(name, nil)
		share := traits & document.Prose
		if traits.Has(unwanted) || left[share] <= 0 || syntax.Language(name) == "text" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return nil, err
		}
		text, ok := textfile.Decode(data)
		if !ok || len(text) > maxFileBytes || len(text) > 200*bytes.Count(text, []byte("\n")) ||
			document.TraitsOf(name, text).Has(unwanted) || isForeign(text) {
			continue
		}
		left[share] -= len(text)
		p.addFile(int32(number), name, text)
	}
	return p, err
}
