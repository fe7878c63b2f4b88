package readers

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

const (
	statsFile    = "mode_stats.json"
	statsVersion = 1
	maxFileStats = 400
	maxPending   = 40

	// A compressed read has bounced if the caller reads the whole file within this many reads, and this time.
	bounceReads = 5
	bounceTime  = 10 * time.Minute
	// callTokens is what one more call costs besides its answer: the call itself, and the framing of both.
	callTokens = 100
	// Each read leaves this much of the weight of those before it, so that habits can change.
	fileDecay, kindDecay = 0.9, 0.97
	// A file's kind counts as this many reads of the file. Choosing full wrongly costs ten times
	// what choosing it rightly saves: with 0.25, an agent that wants the text half the time paid 25% more.
	kindWeight = 2
	// A full read shows nothing of how a compressed one would have done, so that is tried again after this many.
	retryAfter = 8
)

// Predictor learns where a compressed read is followed by a full one, and so
// was wasted. It keeps no state but its file, which any number of processes share:
// of two updates at the same moment, one is lost. It is safe for concurrent use.
type Predictor struct {
	mu  sync.Mutex
	dir func() (string, error)
}

// NewPredictor returns the predictor of the data folder. It touches no file until it is used.
func NewPredictor(dirs config.Dirs) *Predictor { return &Predictor{dir: writable(dirs.Data)} }

// stats is the form of statsFile. Paths and callers are hashed.
type stats struct {
	Version int              `json:"version"`
	Kinds   map[string]tally `json:"kinds"` // by language and mode
	Files   map[string]tally `json:"files"`
	Pending []pending        `json:"pending"`
}

type tally struct {
	Reads   float32 `json:"reads"`
	Bounces float32 `json:"bounces"`
	// Overruled counts the full reads that were chosen since the last retry.
	Overruled int   `json:"overruled,omitempty"`
	Time      int64 `json:"time"`
}

// pending is a compressed read that may yet bounce.
type pending struct {
	Caller string `json:"caller"`
	File   string `json:"file"`
	Kind   string `json:"kind"`
	Hash   uint64 `json:"hash"`
	Left   int    `json:"left"`
	Time   int64  `json:"time"`
}

// update lets change alter the statistics, and saves them if it says so. A file of another version, or a damaged one, starts over.
func (p *Predictor) update(change func(s *stats) bool) {
	dir, err := p.dir()
	if err != nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	path := filepath.Join(dir, statsFile)
	var s stats
	if data, _ := os.ReadFile(path); json.Unmarshal(data, &s) != nil || s.Version != statsVersion || s.Kinds == nil || s.Files == nil {
		s = stats{Version: statsVersion, Kinds: map[string]tally{}, Files: map[string]tally{}}
	}
	if !change(&s) {
		return
	}
	if len(s.Files) > maxFileStats {
		oldest := slices.SortedFunc(maps.Keys(s.Files), func(a, b string) int { return int(s.Files[a].Time - s.Files[b].Time) })
		for _, file := range oldest[:len(oldest)/4] {
			delete(s.Files, file)
		}
	}
	s.Pending = s.Pending[max(len(s.Pending)-maxPending, 0):]
	data, _ := json.Marshal(s)  // plain data
	_ = replaceFile(path, data) // a read must not fail for this
}

func kindOf(f *File, mode Mode) string { return f.language() + " " + string(mode) }

// prefersFull reports whether a view, with the full read that may follow it, is likely to cost more than the file.
func (p *Predictor) prefersFull(f *File, view View) (full bool) {
	p.update(func(s *stats) bool {
		id, kind := checksum(f.Abs), kindOf(f, view.Mode)
		ofFile, ofKind := s.Files[id], s.Kinds[kind]
		if ofFile.Bounces+ofKind.Bounces == 0 {
			return false
		}
		chance := (ofFile.Bounces + kindWeight*ofKind.Bounces/(ofKind.Reads+0.5)) / (ofFile.Reads + kindWeight)
		whole := float32(f.Tokens())
		if float32(tokens.Count(view.Text))+chance*(whole+callTokens) <= whole {
			return false
		}
		ofKind.Overruled = (ofKind.Overruled + 1) % (retryAfter + 1)
		s.Kinds[kind], full = ofKind, ofKind.Overruled > 0
		return true
	})
	return full
}

// observe learns from a view that a caller has been sent.
func (p *Predictor) observe(caller string, f *File, view View) {
	p.update(func(s *stats) (changed bool) {
		caller, id, now := checksum(caller), checksum(f.Abs), time.Now()
		var still []pending
		for _, read := range s.Pending {
			if now.Sub(time.Unix(read.Time, 0)) > bounceTime {
				continue
			}
			if read.Caller == caller {
				changed = true
				if read.Left--; read.File == id && view.Form == Whole && read.Hash == f.hash() {
					bounce(s.Files, id)
					bounce(s.Kinds, read.Kind)
					continue
				}
			}
			if read.Left > 0 {
				still = append(still, read)
			}
		}
		if s.Pending = still; view.Form != Compressed || view.Mode == Reference {
			return changed
		}
		count(s.Files, id, fileDecay, now)
		count(s.Kinds, kindOf(f, view.Mode), kindDecay, now)
		s.Pending = append(s.Pending, pending{caller, id, kindOf(f, view.Mode), f.hash(), bounceReads, now.Unix()})
		return true
	})
}

func count(tallies map[string]tally, key string, decay float32, now time.Time) {
	t := tallies[key]
	t.Reads, t.Bounces, t.Time = t.Reads*decay+1, t.Bounces*decay, now.Unix()
	tallies[key] = t
}

func bounce(tallies map[string]tally, key string) {
	t := tallies[key]
	t.Bounces = min(t.Bounces+1, t.Reads)
	tallies[key] = t
}
