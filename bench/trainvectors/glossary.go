package main

import (
	_ "embed"
	"strings"

	"github.com/leanctx/lean-ctx/index/terms"
)

// Each line is "jargon more-jargon: a plain phrase, another". The text is model-written.
//
//go:embed glossary.txt
var glossaryText string

// jargon is the rows of two adjacent words, or of one word and noWord.
type jargon [2]int32

const noWord = -1

// glossary gives the ways to say a piece of jargon in plain English.
type glossary map[jargon][][]int32

func readGlossary(text string, rowOf map[string]int32) glossary {
	// rows returns nothing for a phrase that the vocabulary cannot say in full.
	rows := func(phrase string) (rows []int32) {
		for _, term := range terms.Split(phrase) {
			row, ok := rowOf[term.Stem]
			if !ok {
				return nil
			}
			rows = append(rows, row)
		}
		return rows
	}
	g := make(glossary)
	for line := range strings.Lines(text) {
		heads, phrases, _ := strings.Cut(line, ":")
		seen := make(map[jargon]bool) // two forms of a word have one stem
		for head := range strings.FieldsSeq(heads) {
			words := rows(head)
			if len(words) != 1+strings.Count(head, "-") {
				continue
			}
			key := jargon(append(words, noWord))
			for phrase := range strings.SplitSeq(phrases, ",") {
				if plain := rows(phrase); len(plain) > 0 && !seen[key] {
					g[key] = append(g[key], plain)
				}
			}
			seen[key] = true
		}
	}
	return g
}

// lookUp returns the plain phrases for the start of words, and how many words they replace.
func (g glossary) lookUp(words []int32) (phrases [][]int32, length int) {
	if len(words) > 1 {
		if phrases := g[jargon(words)]; phrases != nil {
			return phrases, 2
		}
	}
	return g[jargon{words[0], noWord}], 1
}
