package rank

// Evidence measures how well the best hits match in absolute terms. A hit's
// score cannot say so, since its signals are scaled by the query's best.
func (f *Features) Evidence(q *Query, corpus Corpus, hits []Hit) map[string]float32 {
	var best ChunkValues
	var file FileValues
	for _, h := range hits[:min(len(hits), 3)] {
		for s, value := range f.ChunksOf(h.File)[h.Chunk] {
			best[s] = max(best[s], value)
		}
		for s, value := range f.Files[h.File] {
			file[s] = max(file[s], value)
		}
	}
	var known, all float32
	for _, t := range q.Terms {
		if !t.Guessed {
			all++
			known += Saturate(float32(corpus.Spread[t.ID].Chunks), 1)
		}
	}
	return map[string]float32{
		"bias":          1,
		"coverage":      best[coverage],
		"cosine":        best[cosine],
		"proximity":     best[proximity] * f.Best[proximity],
		"pairs":         best[pairs],
		"quoted":        max(best[message], best[definition], best[frame]),
		"file_cosine":   *file.at(fileCosine),
		"file_coverage": *file.at(fileCoverage),
		"known_words":   known / max(all, 1),
		"corpus_size":   log(float32(corpus.Chunks+100)) / 10,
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
