package bench

import (
	"fmt"
	"path"
	"strings"

	"github.com/leanctx/lean-ctx/index/walk"
)

// A job is one request, as each door takes it.
type job struct {
	name    string
	command []string // "call" stands in where a tool has no command of its own
	tool    string
	args    arguments
	peer    []string
	before  func(*track) error // off the clock
}

// A subject is a query, a function that it finds, and the handle of a log.
type subject struct {
	query, handle, file, name string
	line                      int
}

// jobs lists every tool, and every command but those that only change settings, need a server or never end.
func jobs(s subject, semble string) []job {
	words := func(line string, more ...string) []string { return append(strings.Fields(line), more...) }
	word, place := s.name[strings.LastIndexAny(s.name, ".:")+1:], fmt.Sprint(s.file, ":", s.line)
	sembleSearch := []string{semble, "search", "-k", "10", s.query}
	list := []job{
		{name: "start-up", command: words("--version")},
		{name: "compose", command: words("compose", s.query), tool: "ctx_compose", args: arguments{"task": s.query}, peer: sembleSearch},
		{name: "search", command: words("search", s.query), tool: "ctx_semantic_search", args: arguments{"query": s.query}, peer: sembleSearch},
		{name: "search --related", command: words("search --related", place), tool: "ctx_semantic_search",
			args: arguments{"action": "find_related", "file_path": s.file, "line": s.line}},
		{name: "grep", command: words("grep -F", word), tool: "ctx_search", args: arguments{"pattern": word, "literal": true}, peer: ripgrep("-F", word)},
		{name: "find", command: words("find", path.Base(s.file)), tool: "ctx_glob", args: arguments{"pattern": path.Base(s.file)}, peer: fd("-F", path.Base(s.file))},
		{name: "ls", command: words("ls"), tool: "ctx_tree", args: arguments{}},
		{name: "deps", command: words("deps")},
		{name: "symbol", command: words("symbol", s.name), tool: "ctx_symbol", args: arguments{"name": s.name}},
		{name: "callers", command: words("callers", place), tool: "ctx_callgraph", args: arguments{"action": "callers", "symbol": place}},
		{name: "callees", command: words("callees", place), tool: "ctx_callgraph", args: arguments{"action": "callees", "symbol": place}},
		{name: "impact", command: words("impact", s.file), tool: "ctx_impact", args: arguments{"path": s.file}},
		{name: "ctx_graph", tool: "ctx_graph", args: arguments{"path": s.file}},
		{name: "outline", command: words("outline", s.file), tool: "ctx_outline", args: arguments{"path": s.file}},
	}
	for _, mode := range words("auto full map signatures aggressive entropy task reference lines:1-40 anchored") {
		list = append(list, readJob("read "+mode, s.file, mode, s.query))
	}
	// From here on they change files.
	edit := func(t *track) error { return t.edit(walk.File{Path: s.file}) }
	return append(list, []job{
		{name: "ctx_fill", tool: "ctx_fill", args: arguments{"paths": []any{s.file, sampleCode(1)}, "budget": 2000, "task": s.query}},
		{name: "session", command: words("session show"), tool: "ctx_session", args: arguments{"action": "show"}},
		{name: "diff", command: words("diff", sampleCode(1), sampleCode(10)), peer: words("diff", sampleCode(1), sampleCode(10))},
		{name: "-c", command: words("-c", "git status"), tool: "ctx_shell", args: arguments{"command": "git status"}, peer: words("bash -c", "git status")},
		{name: "raw", command: words("raw", "git status"), peer: words("bash -c", "git status")},
		{name: "-t", command: words("-t", "git status"), peer: words("bash -c", "git status")},
		{name: "ctx_execute", tool: "ctx_execute", args: arguments{"language": "shell", "code": "echo hello"}, peer: words("bash -c", "echo hello")},
		{name: "ctx_expand", tool: "ctx_expand", args: arguments{"id": s.handle, "search": "DeprecationWarning"}},
		{name: "index status", command: words("index status")},
		{name: "config show", command: words("config show")},
		patchJob("ctx_patch", 1),
		{name: "ctx_edit", tool: "ctx_edit", args: arguments{"path": sampleCode(1), "old_string": "VERSION = ", "new_string": "VERSION = 1"}},
		{name: "ctx_delta, after an edit", tool: "ctx_delta", args: arguments{"path": s.file}, before: edit},
		{name: "search, after an edit", command: words("search", s.query), tool: "ctx_semantic_search", args: arguments{"query": s.query}, before: edit},
		{name: "impact, after an edit", command: words("impact"), tool: "ctx_impact", args: arguments{"action": "diff"}, before: edit},
	}...)
}

func readJob(name, file, mode, task string) job {
	return job{name: name, command: []string{"read", file, "-m", mode, "--task", task}, tool: "ctx_read", args: arguments{"path": file, "mode": mode, "task": task}}
}

func patchJob(name string, scale int) job {
	return job{name: name, tool: "ctx_patch", args: arguments{"path": sampleCode(scale), "op": "replace_unique", "old_text": "VERSION = ", "new_text": "VERSION = 1"}}
}
