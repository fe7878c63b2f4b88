package main

import (
	"regexp"
	"strings"
)

// inlineMarkup is HTML tags, the roles of Javadoc, Doxygen and Sphinx, and links' targets.
var inlineMarkup = regexp.MustCompile(`</?[a-z]+[^<>]*>|\{@\w+|\}|:[a-z]+:|\]\([^)]*\)|https?://\S+|[@\\](?:brief|[cpa])\b`)

// splitSentences returns all the text of a comment, as sentences and fragments.
func splitSentences(comment string) (sentences []string) {
	var words []string
	flush := func() {
		if len(words) > 0 {
			sentences, words = append(sentences, strings.Join(words, " ")), nil
		}
	}
	for line := range strings.Lines(comment) {
		line = strings.TrimRight(strings.TrimLeft(line, " \t/*#!;=-\"'"), " \t\r\n/*\"'")
		if strings.ContainsAny(line, `<}:]@\`) { // the expression is slow
			line = inlineMarkup.ReplaceAllString(line, " ")
		}
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.ContainsAny(fields[0][:1], `@\:>`) {
			flush() // a paragraph ends, or a tag or an example begins
		}
		for _, word := range fields {
			words = append(words, word)
			if strings.HasSuffix(word, ".") && word != "e.g." && word != "i.e." {
				flush()
			}
		}
	}
	flush()
	return sentences
}

// isProse tells a sentence of a question's length from code, tables and tags.
func isProse(sentence string) bool {
	words := strings.Fields(sentence)
	if len(words) < 4 || len(words) > 40 || strings.ContainsAny(sentence[:1], `@\:>`) {
		return false
	}
	plain := 0
	for _, word := range words {
		if word = strings.Trim(word, `.,:()"'`); word != "" && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz'-") == "" {
			plain++
		}
	}
	return plain*4 >= len(words)*3
}
