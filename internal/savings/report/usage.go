package report

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/savings"
)

// Usage is what "token-report" prints. The caller fills in the version, and what concerns the project.
type Usage struct {
	SchemaVersion int       `json:"schema_version"`
	GeneratedAt   time.Time `json:"generated_at"`
	Version       string    `json:"version"`
	ProjectRoot   string    `json:"project_root"`
	DataDir       string    `json:"data_dir"`
	// Session is the latest stretch of work, in any project.
	Session  Activity `json:"session"`
	Lifetime Activity `json:"lifetime"`
	Memory   struct {
		IndexFiles    int   `json:"index_files"`
		IndexBytes    int64 `json:"index_bytes"`
		CacheBytes    int64 `json:"cache_bytes"`
		LedgerBytes   int64 `json:"ledger_bytes"`
		Processes     int   `json:"processes"`
		ResidentBytes int64 `json:"resident_bytes"`
	} `json:"memory"`
	Warnings []string `json:"warnings"`
	Errors   []string `json:"errors"`

	style Style
}

// Activity is the figures of some stretch of time.
type Activity struct {
	Calls     int64 `json:"tool_calls"`
	Input     int64 `json:"tokens_input"`
	Delivered int64 `json:"tokens_delivered"`
	Saved     int64 `json:"tokens_saved"`
	Files     int64 `json:"files_read"`
	CacheHits int64 `json:"cache_hits"`
	Repeated  int64 `json:"repeated_files"`
	Commands  int64 `json:"commands_run"`
}

func activity(s savings.Sums) Activity {
	return Activity{s.Calls, s.Without(), s.With(), s.Net(), s.Files, s.Stubs, s.Rereads, s.Commands}
}

// A longer pause ends a session.
const sessionPause = time.Hour

// Usage measures the user's folders and running processes.
func (r *Report) Usage(dirs config.Dirs) *Usage {
	var session savings.Sums
	for i, quarters := len(r.Totals.Quarters)-1, r.Totals.Quarters; i >= 0; i-- {
		if session.Add(&quarters[i].Sums); i > 0 && quarters[i].Start-quarters[i-1].Start > int64(sessionPause.Seconds()) {
			break
		}
	}
	u := &Usage{
		SchemaVersion: 1, GeneratedAt: r.now.Truncate(time.Second), DataDir: dirs.Data,
		Session: activity(session), Lifetime: activity(r.sum(All)),
		Warnings: append([]string{}, r.Warnings()...), Errors: []string{}, style: r.Style,
	}
	u.Memory.CacheBytes, u.Memory.LedgerBytes = folderBytes(dirs.Cache), folderBytes(savings.In(dirs.Data).Path())
	if err := u.addProcesses(); err != nil {
		u.Warnings = append(u.Warnings, "Running processes are not counted: "+err.Error())
	}
	return u
}

// folderBytes counts what can be read.
func folderBytes(path string) (bytes int64) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}

// addProcesses asks ps, which Linux and macOS share, for the user's other lean-ctx processes.
func (u *Usage) addProcesses() error {
	list, err := exec.Command("ps", "-x", "-o", "pid=", "-o", "rss=", "-o", "comm=").Output()
	for line := range strings.Lines(string(list)) {
		if f := strings.Fields(line); len(f) >= 3 && filepath.Base(f[len(f)-1]) == "lean-ctx" && f[0] != strconv.Itoa(os.Getpid()) {
			kilobytes, _ := strconv.ParseInt(f[1], 10, 64)
			u.Memory.Processes++
			u.Memory.ResidentBytes += kilobytes << 10
		}
	}
	return err
}

func (u *Usage) String() string {
	out, s, l := &screen{Style: u.style}, u.Session, u.Lifetime
	out.heading("Tokens and Cache", "")
	out.line("%s", out.paint(dim, fmt.Sprintf("  %-26s %16s %16s", "", "latest session", "all time")))
	pair := func(name string, session, lifetime int64) {
		out.line("  %-26s %16s %16s", name, exact(session), exact(lifetime))
	}
	pair("Calls", s.Calls, l.Calls)
	pair("Tokens without lean-ctx", s.Input, l.Input)
	pair("Tokens with lean-ctx", s.Delivered, l.Delivered)
	pair("Net saved", s.Saved, l.Saved)
	pair("Commands run", s.Commands, l.Commands)
	pair("Files read", s.Files, l.Files)
	pair("  as a stub or a delta", s.CacheHits, l.CacheHits)
	pair("  whole once more", s.Repeated, l.Repeated)

	out.heading("Memory and Disk", "")
	size := func(name string, bytes int64, detail string) {
		out.line("  %-22s %9sB   %s", name, compact(bytes), out.paint(dim, detail))
	}
	size("lean-ctx processes", u.Memory.ResidentBytes, fmt.Sprintf("resident; %d running", u.Memory.Processes))
	if u.ProjectRoot != "" {
		size("This project's index", u.Memory.IndexBytes, plural(int64(u.Memory.IndexFiles), "file")+", mapped and shared")
	}
	size("Cache folder", u.Memory.CacheBytes, "all indexes, reads and handles")
	size("Ledger", u.Memory.LedgerBytes, "")
	for _, message := range append(u.Warnings, u.Errors...) {
		out.note(red, printable(message))
	}
	return out.String()
}
