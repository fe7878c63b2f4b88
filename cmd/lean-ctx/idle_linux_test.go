package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/leanctx/lean-ctx/internal/sample"
)

var idle = flag.Duration("idle", 0, "how long to leave two servers alone")

func TestIdleServers(t *testing.T) {
	if *idle == 0 {
		t.Skip("give -idle 30s")
	}
	p, home := sample.New(t, 6, 500), t.TempDir()
	sample.Check(t, os.Mkdir(p.Root+"/.git", 0o700))
	var pids []int
	for range 2 {
		server := commandIn(p.Root, home, "mcp")
		in, err := server.StdinPipe()
		sample.Check(t, err)
		sample.Check(t, server.Start())
		t.Cleanup(func() {
			in.Close()
			sample.Check(t, server.Wait())
		})
		_, err = io.WriteString(in, initialize)
		sample.Check(t, err)
		pids = append(pids, server.Process.Pid)
	}
	for range 40 {
		time.Sleep(100 * time.Millisecond)
		p.Edit()
	}
	time.Sleep(10 * time.Second) // to refresh and tidy
	if status := outputIn(t, p.Root, home, "index", "status"); !strings.Contains(status, "indexer: watching") || strings.Contains(status, "next search") {
		t.Fatalf("the servers have not kept up:\n%s", status)
	}
	ticks := func() (sum int) {
		for _, pid := range pids {
			stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			sample.Check(t, err)
			for _, field := range strings.Fields(string(stat))[13:15] { // user and system time
				n, _ := strconv.Atoi(field)
				sum += n
			}
		}
		return sum
	}
	files, before := state(t, home), ticks()
	time.Sleep(*idle)
	used := ticks() - before
	t.Logf("%d ticks of 10 ms in %v", used, *idle)
	if used > 1 || state(t, home) != files {
		t.Errorf("idle servers used CPU or wrote. Before:\n%safter:\n%s", files, state(t, home))
	}
}
