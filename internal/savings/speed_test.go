package savings

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// filled returns a data folder whose events cover every quarter of an hour of a year,
// with as many not yet in the stored totals as there can be.
func filled(b *testing.B, events int64) string {
	data, start := b.TempDir(), time.Now().Add(-365*24*time.Hour)
	l, unfolded := In(data), min(events, 800)
	_ = os.MkdirAll(l.dir, 0o700)
	file := must(os.Create(l.Path()))
	out, e := bufio.NewWriter(file), Event{Tool: "ctx_read", Baseline: 2400, Delivered: 300, Request: 12, Files: 1}
	for n := range events - unfolded {
		e.Time = start.Add(time.Duration(n) * (365 * 24 * time.Hour / time.Duration(events))).UTC().Truncate(time.Second)
		_, _ = out.Write(e.seal(e.Seq, e.Hash))
	}
	_, _ = out.Flush(), file.Close()
	err := l.write(func(*writer) error { return nil })
	must(l.Totals())
	stored, _ := os.ReadFile(l.path(totalsName))
	for range unfolded {
		record(b, l, time.Now(), raw("go test", 100))
	}
	_ = os.WriteFile(l.path(totalsName), stored, 0o600)
	if got := total(b, l).Calls; err != nil || got != events {
		b.Fatalf("%d events: %v", got, err)
	}
	return data
}

// BenchmarkSize times the real "lean-ctx gain", and one append, on a small ledger and a large one.
func BenchmarkSize(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "lean-ctx")
	if out, err := exec.Command("go", "build", "-o", binary, "../../cmd/lean-ctx").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	for _, events := range []int64{10, 1_000_000} {
		data := filled(b, events)
		b.Run(fmt.Sprint("gain/", events), func(b *testing.B) {
			var cpu time.Duration
			for b.Loop() {
				cmd := exec.Command(binary, "gain")
				cmd.Env = []string{"LEAN_CTX_DATA_DIR=" + data}
				must(cmd.Output())
				cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}
			b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
		b.Run(fmt.Sprint("append/", events), func(b *testing.B) {
			before := cpuUsed()
			for b.Loop() {
				record(b, In(data), time.Now(), raw("go test", 100))
			}
			b.ReportMetric((cpuUsed()-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}

func cpuUsed() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
