package savings

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"io"
	"os"
	"slices"
	"time"

	"github.com/zeebo/xxh3"
)

// Writers add the newest events to the stored totals after this many bytes,
// some 800 events, so that no report has more than that to read.
const foldEvery = 256 << 10

// Every time zone's midnight falls on a quarter of an hour, so totals need not know the reader's.
const quarter = 15 * time.Minute

// Sums are the counts of several events.
type Sums struct {
	Counts
	Calls       int64 `json:"calls"`
	Connections int64 `json:"connections"`
	Bounces     int64 `json:"bounces"`
	Estimates   int64 `json:"estimates"`
	// Retries is the part of Request that bounces took.
	Retries int64 `json:"retries"`
}

func (s *Sums) fields() [17]*int64 {
	return [...]*int64{
		&s.Baseline, &s.Delivered, &s.Bounce, &s.Overhead, &s.Request, &s.Wasted, &s.Repeated,
		&s.Files, &s.Stubs, &s.Rereads, &s.Commands, &s.Raw, &s.Calls, &s.Connections, &s.Bounces, &s.Estimates, &s.Retries,
	}
}

// Add adds other sums to these.
func (s *Sums) Add(other *Sums) {
	more := other.fields()
	for i, field := range s.fields() {
		*field += *more[i]
	}
}

func (e Event) sums() Sums {
	s := Sums{Counts: e.Counts, Calls: 1}
	if e.Tool == ToolList {
		s.Calls, s.Connections = 0, 1
	}
	if e.Bounce > 0 {
		s.Bounces, s.Retries = 1, e.Request
	}
	if e.Estimate {
		s.Estimates = 1
	}
	return s
}

// Totals sum up the ledger. Those that are stored are made again if anything is amiss.
type Totals struct {
	Chain
	Quarters        []Quarter `json:"-"` // in order
	Tools, Programs map[string]Sums
	// ToolListTokens is what the latest connection was charged.
	ToolListTokens int64
}

// Quarter is a quarter of an hour with events.
type Quarter struct {
	Start int64 // Unix time
	Sums
}

func newTotals() *Totals { return &Totals{Tools: map[string]Sums{}, Programs: map[string]Sums{}} }

func (t *Totals) add(e Event) error {
	sums, start := e.sums(), e.Time.Truncate(quarter).Unix()
	i, found := slices.BinarySearchFunc(t.Quarters, start, func(q Quarter, start int64) int { return cmp.Compare(q.Start, start) })
	if !found {
		t.Quarters = slices.Insert(t.Quarters, i, Quarter{Start: start})
	}
	t.Quarters[i].Add(&sums)
	addTo(t.Tools, e.Tool, sums)
	if e.Program != "" {
		addTo(t.Programs, e.Program, sums)
	}
	t.ToolListTokens = cmp.Or(e.Overhead, t.ToolListTokens)
	return nil
}

func addTo(named map[string]Sums, name string, sums Sums) {
	before := named[name]
	sums.Add(&before)
	named[name] = sums
}

// The stored form is: checksum uint64 | the rest as a line of JSON | number of quarters |
// each one's start and fields. The numbers are varints, since a year has up to 35,040 quarters.
func (t *Totals) encode() []byte {
	header, _ := json.Marshal(t) // plain data
	data := binary.AppendVarint(slices.Concat(make([]byte, 8), header, []byte("\n")), int64(len(t.Quarters)))
	for i := range t.Quarters {
		data = binary.AppendVarint(data, t.Quarters[i].Start)
		for _, field := range t.Quarters[i].fields() {
			data = binary.AppendVarint(data, *field)
		}
	}
	binary.LittleEndian.PutUint64(data, xxh3.HashSeed(data[8:], formatVersion))
	return data
}

func (t *Totals) decode(data []byte) bool {
	if len(data) < 8 || binary.LittleEndian.Uint64(data) != xxh3.HashSeed(data[8:], formatVersion) {
		return false
	}
	header, data, _ := bytes.Cut(data[8:], []byte("\n"))
	next := func() int64 {
		value, n := binary.Varint(data)
		data = data[max(n, 0):]
		return value
	}
	count := next()
	t.Quarters = make([]Quarter, count, count+64) // room for the newest events
	for i := range t.Quarters {
		t.Quarters[i].Start = next()
		for _, field := range t.Quarters[i].fields() {
			*field = next()
		}
	}
	return len(data) == 0 && json.Unmarshal(header, t) == nil
}

// storedTotals returns those of the events' first part, which may be empty.
func (l Ledger) storedTotals(events io.ReaderAt, size int64) *Totals {
	t := newTotals()
	data, _ := os.ReadFile(l.path(totalsName))
	if !t.decode(data) || t.Offset > size {
		return newTotals()
	}
	// They belong to these events if the chain ends alike.
	tail := make([]byte, min(t.Offset, maxLine))
	if _, err := events.ReadAt(tail, t.Offset-int64(len(tail))); err != nil || !t.AfterDamage && !bytes.Contains(tail, []byte(t.Hash)) {
		return newTotals()
	}
	return t
}

func (w *writer) store(t *Totals) {
	// A rename over the old file would make ext4 sync the new one.
	if name := w.path(totalsName); os.WriteFile(name+".new", t.encode(), 0o600) == nil {
		_ = os.Remove(name)
		_ = os.Rename(name+".new", name)
	}
}

// fold leaves a long stretch to the next report, since a call is waiting.
func (w *writer) fold() {
	t := w.storedTotals(w.events, w.head.size)
	if w.head.size-t.Offset <= 4*foldEvery && t.read(w.events, w.head.size, t.add) == nil {
		w.store(t)
	}
}

// Totals sums up the ledger, in a time that does not depend on the number of events.
func (l Ledger) Totals() (*Totals, error) { return l.sum(true) }

// Recount is Totals, but reads and checks every line.
func (l Ledger) Recount() (*Totals, error) { return l.sum(false) }

func (l Ledger) sum(useStored bool) (*Totals, error) {
	t := newTotals()
	return t, l.read(func(s *snapshot) error {
		if useStored && s.untouched {
			*t = *l.storedTotals(s.events, s.size)
		}
		behind := s.size - t.Offset
		if err := t.read(s.events, s.size, t.add); err != nil {
			return err
		}
		if behind > foldEvery && s.hasHead {
			_ = l.write(func(w *writer) error { w.store(t); return nil }) // only the next report's speed depends on it
		}
		t.finish(s)
		return nil
	})
}
