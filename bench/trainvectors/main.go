// Command trainvectors makes the table of word vectors that is built into the
// binary. docs/vectors.md says what it needs.
//
//	go run ./bench/trainvectors -cache DIR -o index/embed/model.bin
package main

import (
	"flag"
	"log"
	"math"
	"os"

	"github.com/google/renameio/v2"

	"github.com/leanctx/lean-ctx/index/embed"
)

// This many rows keep the model file under 10 MB.
const vocabularySize = 36_000

func main() {
	cache := flag.String("cache", "", "a folder that keeps the sources and their text; remove its .gob files when parsing or stemming changes")
	output := flag.String("o", "", "write the model here")
	python := flag.String("python", "python3", "the interpreter for teacher.py")
	flag.Parse()
	if *cache == "" || *output == "" || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*cache, *output, *python); err != nil {
		log.Fatal(err)
	}
}

func run(cache, output, python string) error {
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return err
	}
	projects, err := loadProjects(sourceList, cache)
	if err != nil {
		return err
	}
	c := newCorpus(projects, vocabularySize)
	log.Printf("%d passages", c.passages)
	start, err := askTeacher(python, c.stems)
	if err != nil {
		return err
	}
	for row := range start {
		scale(&start[row], c.idf(row))
	}
	model, err := embed.Encode(c.entries(train(c, start, shipped)))
	if err != nil {
		return err
	}
	return renameio.WriteFile(output, model, 0o644)
}

func (c *corpus) idf(row int) float32 {
	return float32(math.Log(1 + float64(c.passages)/float64(c.stems[row].passages+20)))
}

func (c *corpus) entries(rows []embed.Sum) []embed.Entry {
	entries := make([]embed.Entry, len(rows))
	for row, s := range c.stems {
		entries[row] = embed.Entry{Stem: s.text, Row: rows[row]}
	}
	return entries
}
