package main

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// corpus is the training text, with each word replaced by the row of its stem.
type corpus struct {
	projects []*project
	stems    []*stem // the most widespread first
	rowOf    map[string]int32
	passages int
}

// newCorpus takes over the projects, and gives a row to at most n stems.
func newCorpus(projects []*project, n int) *corpus {
	dropRepeats(projects)
	c := &corpus{projects: projects, stems: chooseStems(projects, n), rowOf: make(map[string]int32)}
	for row, s := range c.stems {
		c.rowOf[s.text] = int32(row)
	}
	renumber(projects, c.rowOf)
	for _, p := range projects {
		c.passages += len(p.Passages)
	}
	return c
}

// stem is one row of the model to be.
type stem struct {
	text     string
	forms    map[string]int // each word that has this stem, and how often it occurs
	passages int
	worth    float64
}

// chooseStems returns the n stems most worth a row. A stem earns its row by
// being in many projects, and by being in their sentences, as a question's words are.
func chooseStems(projects []*project, n int) []*stem {
	byText := make(map[string]*stem)
	for _, p := range projects {
		stems := make([]*stem, len(p.Words))
		for i, word := range p.Words {
			if byText[word.Stem] == nil {
				byText[word.Stem] = &stem{text: word.Stem, forms: make(map[string]int)}
			}
			stems[i] = byText[word.Stem]
		}
		inCode, inProse, lastSeen := make([]int, len(stems)), make([]int, len(stems)), make([]int, len(stems))
		for i, passage := range p.Passages {
			count := func(counts []int, words []int32) {
				for _, word := range words {
					if counts[word]++; lastSeen[word] != i+1 {
						lastSeen[word] = i + 1
						stems[word].passages++
					}
				}
			}
			count(inCode, passage.Path)
			count(inCode, passage.Body)
			for _, s := range passage.Sentences {
				count(inProse, s.Words)
			}
		}
		for i, word := range p.Words {
			s, count := stems[i], inCode[i]+inProse[i]
			s.forms[word.Word] += count
			worth := math.Log2(1 + float64(inCode[i]+4*inProse[i]))
			if word.Joined {
				worth *= joinedWorth
			}
			s.worth += min(worth, 4)
		}
	}
	stems := slices.DeleteFunc(slices.Collect(maps.Values(byText)), func(s *stem) bool {
		// The teacher reads English, and most numbers mean nothing.
		return len(s.text) != utf8.RuneCountInString(s.text) || len(s.text) > 3 && strings.Contains("0123456789", s.text[:1]) || s.passages == 0
	})
	slices.SortFunc(stems, func(a, b *stem) int { return cmp.Or(cmp.Compare(b.worth, a.worth), cmp.Compare(a.text, b.text)) })
	return stems[:min(n, len(stems))]
}

// A compound such as "readfil" says little that its parts do not.
const joinedWorth = 0.15

// word returns the stem's commonest form.
func (s *stem) word() string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(s.forms)), func(a, b string) int { return cmp.Compare(s.forms[a], s.forms[b]) })
}

// renumber makes the passages name rows of stems, not their project's words, and drops the other words.
func renumber(projects []*project, rowOf map[string]int32) {
	for _, p := range projects {
		rows := make([]int32, len(p.Words))
		for i, word := range p.Words {
			if row, ok := rowOf[word.Stem]; ok {
				rows[i] = row + 1
			}
		}
		convert := func(words []int32) (out []int32) {
			out = make([]int32, 0, len(words))
			for _, word := range words {
				if rows[word] > 0 {
					out = append(out, rows[word]-1)
				}
			}
			return out
		}
		for i := range p.Passages {
			passage := &p.Passages[i]
			passage.Path, passage.Name, passage.Body = convert(passage.Path), convert(passage.Name), convert(passage.Body)
			for j := range passage.Sentences {
				passage.Sentences[j].Words = convert(passage.Sentences[j].Words)
			}
		}
	}
}

// dropRepeats keeps the first of each sentence, since boilerplate tells no passage from another.
func dropRepeats(projects []*project) {
	seen := make(map[string]bool)
	for _, p := range projects {
		for i := range p.Passages {
			passage := &p.Passages[i]
			passage.Sentences = slices.DeleteFunc(passage.Sentences, func(s sentence) bool {
				repeated := seen[s.Text]
				seen[s.Text] = true
				return repeated
			})
		}
		p.Passages = slices.DeleteFunc(p.Passages, func(p passage) bool { return len(p.Sentences) == 0 })
	}
}
