package rank

import (
	"path"

	"github.com/leanctx/lean-ctx/index/document"
)

// lendContext credits a place with the match of what stands near it: the chunks
// on either side, the other files of its folder, and the file that it tests.
func (f *Features) lendContext(candidates []Candidate) {
	best := make([]float32, len(candidates))
	folders, stems := map[string]float32{}, map[string]float32{}
	for file := range candidates {
		values := f.ChunksOf(file)
		for i := range values {
			strength := (values[i][topCosine] + values[i][topCoverage]) / 2
			best[file] = max(best[file], strength)
			for j := max(i-2, 0); j < min(i+3, len(values)); j++ {
				if j != i {
					values[j][neighbors] += strength / 2
				}
			}
		}
		c := &candidates[file]
		folders[path.Dir(c.Path)] += best[file] * best[file]
		if !c.Traits.Has(document.Test | document.Prose) {
			stems[document.Stem(c.Path)] = max(stems[document.Stem(c.Path)], best[file])
		}
	}
	for file := range candidates {
		c := &candidates[file]
		f.Files[file].set(siblings, log(1+max(0, folders[path.Dir(c.Path)]-best[file]*best[file])))
		if tested, ok := document.TestedStem(document.Stem(c.Path)); ok {
			f.Files[file].set(testedVote, stems[tested])
		}
	}
}
