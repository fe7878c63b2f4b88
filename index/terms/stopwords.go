package terms

import "github.com/blevesearch/bleve/v2/analysis"

// stopWords say nothing in either a question or code. Words such as "not",
// "before" and "all" stay, since they tell one function from another.
var stopWords = func() analysis.TokenMap {
	words := analysis.NewTokenMap()
	words.LoadLine(`
		an the and or of to in on at by for with from as is are was were be been being
		it its this that these those there their them they we our us you your me my
		do does did how what which who whom whose why where when
		can could would should will shall may might so than such but if into`)
	return words
}()
