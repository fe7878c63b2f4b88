package rank

import (
	"fmt"
	"slices"
	"strings"
)

// Signal is one named input of the linear model. To add one, declare it here,
// compute it in chunk.go or file.go, and run the trainer.
type Signal int

// The signals of a chunk come first, then those of its file.
const (
	bm25 Signal = iota
	titleBM25
	soft
	softName
	coverage
	nameMatch
	nameCovered
	ownerMatch
	pairs
	proximity
	message
	cosine
	topCosine
	definition
	frame
	callers
	length
	isFunction
	isType
	isBlock
	isContinued
	isExported
	hasDoc
	inTest
	wantedTest

	fileCoverage
	bestCosine
	stemMatch
	stemCovered
	folderMatch
	fileCosine
	pathCosine
	namesCosine
	pathNamed
	innermostFrame
	fileBM25
	fileDefinitions
	filePairs
	chunkCount
	commitMessages
	commitVotes
	churn
	recency
	size
	depth
	isFixture
	isExample
	isVendored
	isGenerated
	isProse
	isData
	isChangelog
	inDocs
	isDeclarations
	isTooling
	wantedDocs
	wantedAdvice
	wantedKind

	// Signals counts all signals, and ChunkSignals those of a chunk.
	Signals      = int(iota)
	ChunkSignals = int(fileCoverage)
	// FileSignals counts those of a file.
	FileSignals = Signals - ChunkSignals
)

type property uint8

const (
	prior    property = 1 << iota // may count against a hit; evidence of a match never does
	relative                      // divided by the query's best, so that weights carry across corpora
	semantic                      // uses the word vectors
)

var signals = [Signals]struct {
	name string
	property
}{
	bm25:        {"bm25", relative},
	titleBM25:   {"title", relative},
	soft:        {"soft", relative | semantic},
	softName:    {"soft_name", relative | semantic},
	coverage:    {"coverage", semantic},
	nameMatch:   {"name", relative},
	nameCovered: {"name_covered", 0},
	ownerMatch:  {"owner", relative},
	pairs:       {"pairs", 0},
	proximity:   {"proximity", relative},
	message:     {"message", 0},
	cosine:      {"cosine", semantic},
	topCosine:   {"top_cosine", relative | semantic},
	definition:  {"definition", 0},
	frame:       {"frame", 0},
	callers:     {"callers", 0},
	length:      {"length", prior},
	isFunction:  {"function", prior},
	isType:      {"type", prior},
	isBlock:     {"block", prior},
	isContinued: {"continued", prior},
	isExported:  {"exported", prior},
	hasDoc:      {"documented", prior},
	inTest:      {"test", prior},
	wantedTest:  {"wanted_test", 0},

	fileCoverage:    {"file_coverage", 0},
	bestCosine:      {"best_cosine", semantic},
	stemMatch:       {"stem", relative},
	stemCovered:     {"stem_covered", 0},
	folderMatch:     {"folders", 0},
	fileCosine:      {"file_cosine", semantic},
	pathCosine:      {"path_cosine", semantic},
	namesCosine:     {"names_cosine", semantic},
	pathNamed:       {"path_named", 0},
	innermostFrame:  {"innermost_frame", 0},
	fileBM25:        {"file_bm25", relative},
	fileDefinitions: {"file_definitions", 0},
	filePairs:       {"file_pairs", 0},
	chunkCount:      {"chunks", prior},
	commitMessages:  {"commit_messages", relative},
	commitVotes:     {"commit_votes", relative},
	churn:           {"churn", relative},
	recency:         {"recency", relative},
	size:            {"size", prior},
	depth:           {"depth", prior},
	isFixture:       {"fixture", prior},
	isExample:       {"example", prior},
	isVendored:      {"vendored", prior},
	isGenerated:     {"generated", prior},
	isProse:         {"prose", prior},
	isData:          {"data", prior},
	isChangelog:     {"changelog", prior},
	inDocs:          {"in_docs", prior},
	isDeclarations:  {"declarations", prior},
	isTooling:       {"tooling", prior},
	wantedDocs:      {"wanted_docs", 0},
	wantedAdvice:    {"wanted_advice", 0},
	wantedKind:      {"wanted_kind", 0},
}

func (s Signal) String() string { return signals[s].name }

// IsPrior reports whether the signal's weight may be negative.
func (s Signal) IsPrior() bool { return signals[s].property&prior != 0 }

// SignalsNamed finds signals by name. "vectors" stands for all that use the word vectors.
func SignalsNamed(names ...string) ([]Signal, error) {
	if len(names) == 0 {
		return nil, nil
	}
	var found []Signal
	var known []string
	for s, signal := range signals {
		known = append(known, signal.name)
		if slices.Contains(names, signal.name) || signal.property&semantic != 0 && slices.Contains(names, "vectors") {
			found = append(found, Signal(s))
		}
	}
	for _, name := range names {
		if name != "vectors" && !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown signal %q; the signals are vectors, %s", name, strings.Join(known, ", "))
		}
	}
	return found, nil
}
