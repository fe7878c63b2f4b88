// Package savings keeps a ledger of the tokens that lean-ctx delivered, beside
// those that an agent would have got without it. docs/savings.md has the rules.
package savings

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Tokenizer names the encoding that counts every event.
const Tokenizer = "o200k_base"

const (
	formatVersion = 1
	// maxLine is several times the longest event.
	maxLine = 4096
)

// Event is one line of the ledger. It holds no path, query or content.
//
// The line is a JSON object whose last member is "hash": the SHA-256, in hex, of
// the bytes before that member's comma. "prev" repeats the hash of the line
// above, so each line can be checked alone, and a damaged one spoils no other.
type Event struct {
	Version int       `json:"v"`
	Seq     int64     `json:"seq"` // from 1
	Time    time.Time `json:"time"`
	Tool    string    `json:"tool"`
	// Program is the well-known program whose output this was, if any.
	Program   string `json:"program,omitempty"`
	Tokenizer string `json:"tokenizer"`
	// Estimate is set if some tokens were taken from a number of bytes.
	Estimate bool `json:"estimate,omitempty"`
	Counts
	Prev string `json:"prev"`
	Hash string `json:"hash,omitempty"`
}

// Counts are what an event measures. The first seven are tokens.
type Counts struct {
	Baseline  int64 `json:"baseline"`           // what the agent would have got
	Delivered int64 `json:"delivered"`          // what it got
	Bounce    int64 `json:"bounce,omitempty"`   // earlier baselines that are taken back
	Overhead  int64 `json:"overhead,omitempty"` // the tool list
	Request   int64 `json:"request,omitempty"`  // the arguments, which the model wrote
	Wasted    int64 `json:"wasted,omitempty"`   // earlier short answers that this one made useless
	Repeated  int64 `json:"repeated,omitempty"` // files sent whole once more

	Files    int64 `json:"files,omitempty"`
	Stubs    int64 `json:"stubs,omitempty"` // files given as a stub or a delta
	Rereads  int64 `json:"rereads,omitempty"`
	Commands int64 `json:"commands,omitempty"`
	Raw      int64 `json:"raw,omitempty"` // commands run with compression off
}

// Gross is the saving before bounces and the tool list.
func (c Counts) Gross() int64 { return c.Baseline - c.Delivered }

// Without is the tokens that the agent would have read without lean-ctx.
func (c Counts) Without() int64 { return c.Baseline - c.Bounce }

// With is the tokens that it read.
func (c Counts) With() int64 { return c.Delivered + c.Overhead }

// Net is the saving, which may be negative.
func (c Counts) Net() int64 { return c.Without() - c.With() }

// Percent is Net as a share of Without.
func (c Counts) Percent() float64 {
	if c.Without() <= 0 {
		return 0
	}
	return 100 * float64(c.Net()) / float64(c.Without())
}

const (
	hashMember = `,"hash":"`
	lineEnd    = "\"}\n"
	// sealBytes is the length of a line from the hash's comma on.
	sealBytes = len(hashMember) + 2*sha256.Size + len(lineEnd)
)

// seal makes the event the successor of another, and returns its line.
func (e *Event) seal(seq int64, prev string) []byte {
	e.Version, e.Tokenizer, e.Seq, e.Prev, e.Hash = formatVersion, Tokenizer, seq+1, prev, ""
	body, _ := json.Marshal(e) // plain data
	body = body[:len(body)-1]
	e.Hash = digest(body)
	return append(body, hashMember+e.Hash+lineEnd...)
}

func digest(body []byte) string {
	sum := sha256.Sum256(body)
	return hex.EncodeToString(sum[:])
}

// parse reads a line, with or without its end, and checks it against its own hash.
func parse(line []byte) (e Event, err error) {
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	end := bytes.LastIndex(line, []byte(hashMember))
	switch {
	case end < 0 || json.Unmarshal(line, &e) != nil:
		return Event{}, errors.New("is not an event")
	case e.Hash != digest(line[:end]) || len(bytes.TrimSpace(line[end:])) != sealBytes-1:
		return Event{}, errors.New("does not match its hash")
	case e.Version != formatVersion:
		return Event{}, fmt.Errorf("has format version %d, which this lean-ctx cannot read", e.Version)
	}
	return e, nil
}
