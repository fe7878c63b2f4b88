package main

import (
	"os"
	"path/filepath"
	"strings"
)

// wordNetFiles leaves out the nouns for animals, plants, food, people and places.
var wordNetFiles = []string{
	"verb.[a-z]*", "adj.*", "adv.*", "noun.act", "noun.attribute", "noun.cognition", "noun.communication",
	"noun.event", "noun.quantity", "noun.relation", "noun.state", "noun.time",
}

// readWordNet teaches everyday English: each definition is a question that its synonyms answer.
func readWordNet(root string) (*project, error) {
	p := newProject()
	for _, pattern := range wordNetFiles {
		names, _ := filepath.Glob(filepath.Join(root, "dict", "dbfiles", pattern)) // the patterns are valid
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			for line := range strings.Lines(string(text)) {
				p.addSynonyms(line)
			}
		}
	}
	return p, nil
}

// addSynonyms reads a line such as `{ cut_short, break1, interrupt,@ (end early; "an example") }`.
// A word ends in a comma, where a link to another line goes on to its symbol.
func (p *project) addSynonyms(line string) {
	head, definition, ok := strings.Cut(line, " (")
	if !ok || !strings.HasPrefix(head, "{") {
		return
	}
	definition, _, _ = strings.Cut(definition, `"`)
	next := passage{File: int32(len(p.Passages))}
	for word := range strings.FieldsSeq(head) {
		if strings.HasSuffix(word, ",") {
			next.Body = p.appendWords(next.Body, strings.ReplaceAll(strings.TrimRight(word, ",0123456789"), "_", " "))
		}
	}
	next.Sentences = []sentence{{Text: definition, Words: p.appendWords(nil, definition), Kind: meaning}}
	p.Passages = append(p.Passages, next)
}
