package rank

// Evidence measures how well the best hits match in absolute terms. A hit's
// score cannot say so, since its signals are scaled by the query's best.
func (f *Features) Evidence(q *Query, hits []Hit) map[string]float32 {
	var topFiles, allFiles, covered, quoted float32
	hits = hits[:min(len(hits), 5)]
	for i, h := range hits {
		file, chunk := &f.Files[h.File], &f.ChunksOf(h.File)[h.Chunk]
		topFiles += *file.at(fileCosine) / float32(len(hits))
		if i < 3 {
			covered = max(covered, *file.at(fileCoverage))
			quoted = max(quoted, chunk[message], chunk[definition], chunk[frame])
		}
	}
	for i := range f.Files {
		allFiles += *f.Files[i].at(fileCosine) / float32(len(f.Files))
	}
	return map[string]float32{
		"bias":          1,
		"top_files":     topFiles,
		"all_files":     allFiles,
		"file_coverage": covered,
		"quoted":        quoted,
		"query_length":  log(float32(min(q.length, 50)+1)) / 4,
	}
}

// Weak reports whether the evidence says that nothing matches well.
func (m *Model) Weak(evidence map[string]float32) bool {
	var sum float64
	for name, value := range evidence {
		sum += float64(m.Confidence[name] * value)
	}
	return sum < 0
}
