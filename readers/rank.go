package readers

import "github.com/leanctx/lean-ctx/retrieval"

// Rank orders the places of some files by how well they suit a task, with the search ranker and no index.
func Rank(files []*File, task string) ([]retrieval.Hit, error) {
	var source retrieval.Memory
	for _, f := range files {
		source.Add(f.Path, []byte(f.Text), f.Syntax())
	}
	noText := func([]byte, int, int) string { return "" }
	result, err := retrieval.Search(&source, retrieval.Request{Text: task, Limit: retrieval.MaxLimit}, noText)
	if err != nil {
		return nil, err
	}
	return result.Hits, nil
}
