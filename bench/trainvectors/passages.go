package main

import (
	"bytes"
	"path"
	"strings"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/index/terms"
)

// project is the training text of one source package.
type project struct {
	// Words holds each distinct term. Passages name their terms by index into it.
	Words    []terms.Term
	Passages []passage

	identifiers map[string][]int32
	indexes     map[terms.Term]int32
}

// passage is one chunk, less the sentences that can each stand for a question about it.
type passage struct {
	File             int32
	Path, Name, Body []int32
	Sentences        []sentence
}

type sentence struct {
	Text  string
	Words []int32
	Kind  sentenceKind
}

type sentenceKind uint8

const (
	summary   sentenceKind = iota // the first of a definition's doc comment
	detail                        // a later one
	remark                        // of any other comment
	message                       // a string literal
	paragraph                     // of a document
	meaning                       // of a word, in a dictionary
	sentenceKinds
)

func newProject() *project {
	return &project{identifiers: make(map[string][]int32), indexes: make(map[terms.Term]int32)}
}

func (p *project) appendWords(words []int32, text string) []int32 {
	for start, end := terms.NextIdentifier(text, 0); start < end; start, end = terms.NextIdentifier(text, end) {
		parts, ok := p.identifiers[text[start:end]]
		if !ok {
			for _, term := range terms.AppendIdentifier(nil, text[start:end]) {
				if _, ok := p.indexes[term]; !ok {
					p.indexes[term] = int32(len(p.Words))
					p.Words = append(p.Words, term)
				}
				parts = append(parts, p.indexes[term])
			}
			p.identifiers[strings.Clone(text[start:end])] = parts
		}
		words = append(words, parts...)
	}
	return words
}

// addFile adds the chunks of a file that have a sentence to ask about them.
func (p *project) addFile(number int32, name string, text []byte) {
	file := syntax.Parse(name, text)
	isDocument := syntax.ClassOf(file.Language) == syntax.Prose
	pathWords := p.appendWords(nil, path.Join(path.Dir(name), document.Stem(name)))
	for _, chunk := range file.Chunks {
		chunkText := text[chunk.Span.Start:chunk.Span.End]
		if bytes.Contains(chunkText, []byte("Copyright")) || bytes.Contains(chunkText, []byte("License")) {
			continue
		}
		next := passage{File: number, Path: pathWords}
		add := func(text string, kind sentenceKind) {
			if words := p.appendWords(nil, text); len(words) >= 3 && isProse(text) {
				next.Sentences = append(next.Sentences, sentence{Text: text, Words: words, Kind: kind})
			} else {
				next.Body = append(next.Body, words...)
			}
		}
		var symbol syntax.Symbol
		if chunk.Symbol >= 0 {
			symbol = file.Symbols[chunk.Symbol]
			next.Name = p.appendWords(nil, symbol.QualifiedName())
		}
		for _, piece := range piecesOf(file, text, chunk.Span) {
			content := string(text[piece.Start:piece.End])
			switch {
			case piece.isString:
				add(strings.Trim(content, "\"'`"), message)
			case piece.isComment:
				// A doc comment is above its definition, or in Python just below the signature.
				line := chunk.Lines.First + bytes.Count(text[chunk.Span.Start:piece.Start], []byte("\n"))
				isDoc := chunk.Lines.First <= symbol.Lines.First && (line < symbol.Lines.First || strings.HasSuffix(strings.TrimSpace(content), `"""`))
				for i, s := range splitSentences(content) {
					switch {
					case isDocument:
						add(s, paragraph)
					case isDoc && i == 0:
						add(s, summary)
					case isDoc:
						add(s, detail)
					default:
						add(s, remark)
					}
				}
			default:
				next.Body = p.appendWords(next.Body, content)
			}
		}
		if len(next.Sentences) > 0 {
			p.Passages = append(p.Passages, next)
		}
	}
}

// piece is a stretch of code, a string literal, or a run of comments.
type piece struct {
	syntax.Span
	isComment, isString bool
}

// piecesOf divides a span of the file. It consumes the file's comments and strings before that span's end.
func piecesOf(file *syntax.File, text []byte, span syntax.Span) (pieces []piece) {
	for at := span.Start; at < span.End; {
		next := piece{Start: at, End: span.End}
		for _, spans := range []*[]syntax.Span{&file.Comments, &file.Strings} {
			for len(*spans) > 0 && (*spans)[0].End <= at {
				*spans = (*spans)[1:]
			}
			if len(*spans) == 0 {
				continue
			}
			if first := (*spans)[0]; first.Start <= at {
				next = piece{syntax.Span{Start: at, End: min(first.End, span.End)}, spans == &file.Comments, spans == &file.Strings}
				break
			}
			next.End = min(next.End, (*spans)[0].Start)
		}
		at = next.End
		if last := len(pieces) - 1; last >= 0 && pieces[last].isComment && (next.isComment || len(bytes.TrimSpace(text[next.Start:next.End])) == 0) {
			pieces[last].End = next.End
		} else {
			pieces = append(pieces, next)
		}
	}
	return pieces
}
