package walk

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/leanctx/lean-ctx/internal/textfile"
)

// A repository is one git working tree.
type repository struct {
	config
	top       string // with a final slash
	gitDir    string
	commonDir string // differs from gitDir in a linked worktree
	tracked   func() []string
}

func openRepository(top string) *repository {
	r := &repository{top: top}
	r.gitDir, r.commonDir = gitDirs(top)
	r.config = readConfig(r.gitDir, r.commonDir)
	r.excludesFile = resolve(top, r.excludesFile)
	r.tracked = sync.OnceValue(func() []string { return parseIndex(readRegular(r.indexFile()), r.hashSize) })
	return r
}

func gitDirs(top string) (gitDir, commonDir string) {
	gitDir = top + ".git"
	target, ok := strings.CutPrefix(readText(gitDir), "gitdir:")
	if !ok {
		return gitDir, gitDir
	}
	gitDir = resolve(top, strings.TrimSpace(target))
	if common := strings.TrimSpace(readText(gitDir + "/commondir")); common != "" {
		return gitDir, resolve(gitDir, common)
	}
	return gitDir, gitDir
}

// isLinkedWorktree tells a worktree from a submodule, which has a .git file too.
// The name of the folder still tells when the main repository has moved.
func isLinkedWorktree(top string) bool {
	gitDir, commonDir := gitDirs(top)
	return gitDir != commonDir || strings.HasSuffix(filepath.Dir(gitDir), ".git/worktrees")
}

// MainWorktree returns the top of the repository that top is a linked worktree of, or "".
func MainWorktree(top string) string {
	if gitDir, commonDir := gitDirs(withSlash(top)); gitDir != commonDir && filepath.Base(commonDir) == ".git" {
		return filepath.Dir(commonDir)
	}
	return ""
}

func (r *repository) infoExclude() string { return r.commonDir + "/info/exclude" }
func (r *repository) indexFile() string   { return r.gitDir + "/index" }

func (r *repository) baseRules() (rules *ruleSet) {
	return rules.push(r.excludesFile, r.top, r.ignoreCase).push(r.infoExclude(), r.top, r.ignoreCase)
}

// tracks reports whether git tracks the file at an absolute path, or anything in the folder there.
func (r *repository) tracks(path string, isDir bool) bool {
	if r == nil {
		return false
	}
	tracked, rel := r.tracked(), path[len(r.top):]
	if _, found := slices.BinarySearch(tracked, rel); found || !isDir {
		return found
	}
	i, _ := slices.BinarySearch(tracked, rel+"/")
	return i < len(tracked) && strings.HasPrefix(tracked[i], rel+"/")
}

// parseIndex returns the sorted paths in git's index file, as far as they are intact.
// See gitformat-index(5). After "DIRC", a version and a count, each entry is
//
//	40 bytes of stat data | hash | flags uint16 | more flags uint16, if flags&0x4000 | path | NUL
//
// Versions 2 and 3 pad an entry to 8 bytes. Version 4 does not, and starts each
// path with the number of bytes to drop from the end of the one before.
func parseIndex(data []byte, hashSize int) (paths []string) {
	if len(data) < 12 || string(data[:4]) != "DIRC" {
		return nil
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	previous := ""
	for data = data[12:]; count > 0 && len(data) > 40+hashSize+4; count-- {
		at := 40 + hashSize + 2
		if data[at-2]&0x40 != 0 {
			at += 2
		}
		shared := 0
		if version == 4 {
			drop := -1
			for more := true; more && at < len(data) && drop <= len(previous); at++ {
				drop, more = (drop+1)<<7|int(data[at]&0x7f), data[at]&0x80 != 0
			}
			shared = len(previous) - drop
		}
		length := bytes.IndexByte(data[at:], 0)
		if length < 0 || shared < 0 {
			break
		}
		previous = previous[:shared] + string(data[at:at+length])
		paths = append(paths, previous)
		end := at + length + 1
		if version < 4 {
			end = (end + 7) &^ 7
		}
		data = data[min(end, len(data)):]
	}
	return paths
}

// readRegular returns a file's bytes, or nothing for what is missing, unreadable or not a file.
func readRegular(name string) []byte {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(name)
	return data
}

func readText(name string) string {
	text, _ := textfile.Decode(readRegular(name))
	return string(text)
}

func resolve(dir, name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
