package history

import (
	"math"
	"slices"
)

const (
	k1 = 1.2
	// Below BM25's usual 0.75, as a file with many commits is a likelier answer.
	b = 0.4

	// voters is how many of the best-matching commits vote for their files.
	voters = 50
)

// Term is one stem of a query.
type Term struct {
	Stem   string
	Weight float32
}

// Signals is what the history says about one file. Each is from 0 to 1, with 1 for the best file.
type Signals struct {
	Messages float32 // BM25 of the file's commit messages, taken as one text
	Votes    float32 // from the best-matching commits that changed it
	Churn    float32 // how often it changes
	Recency  float32 // how few commits ago it changed
}

// Match is one query's scores for every file. A nil Match is empty.
type Match struct {
	history         *History
	messages, votes []float32
}

// norms is what scoring needs of the whole history.
type norms struct {
	meanCommitLength, meanFileLength float32
	mostCommits                      uint32
}

func (h *History) computeNorms() {
	if len(h.fileLength) > 0 {
		h.norms = norms{mean(h.commitLength), mean(h.fileLength), slices.Max(h.fileCommits)}
	}
}

func mean(values []uint32) float32 {
	var sum uint32
	for _, v := range values {
		sum += v
	}
	return float32(sum) / float32(len(values))
}

// Match scores the files against query.
func (h *History) Match(query []Term) *Match {
	if h == nil || len(h.fileLength) == 0 {
		return nil
	}
	files := len(h.fileLength)
	m := &Match{h, make([]float32, files), make([]float32, files)}
	commitScores := make([]float32, len(h.commitLength))
	counts := make([]uint16, files)
	var touched []uint32
	for _, term := range query {
		stem, ok := find(&h.stems, term.Stem)
		if !ok {
			continue
		}
		commits := h.postings.at(stem)
		weight := term.Weight * idf(len(commits), len(commitScores))
		touched = touched[:0]
		for _, commit := range commits {
			commitScores[commit] += weight * saturate(1, float32(h.commitLength[commit])/h.meanCommitLength)
			for _, file := range h.commitFiles.at(int(commit)) {
				if counts[file]++; counts[file] == 1 {
					touched = append(touched, file)
				}
			}
		}
		weight = term.Weight * idf(len(touched), files)
		for _, file := range touched {
			m.messages[file] += weight * saturate(float32(counts[file]), float32(h.fileLength[file])/h.meanFileLength)
			counts[file] = 0
		}
	}
	for _, commit := range best(voters, len(commitScores), func(i int) float32 { return commitScores[i] }) {
		// Squared, so that one close match outweighs several loose ones; and shared among the commit's files.
		changed := h.commitFiles.at(commit)
		vote := commitScores[commit] * commitScores[commit] / float32(math.Sqrt(float64(len(changed))))
		for _, file := range changed {
			m.votes[file] += vote
		}
	}
	scaleByBest(m.messages)
	scaleByBest(m.votes)
	return m
}

func idf(holding, all int) float32 {
	return float32(math.Log1p((float64(all-holding) + 0.5) / (float64(holding) + 0.5)))
}

func saturate(count, relativeLength float32) float32 {
	return count * (k1 + 1) / (count + k1*(1-b+b*relativeLength))
}

func scaleByBest(scores []float32) {
	var top float32
	for _, score := range scores {
		if score > top {
			top = score
		}
	}
	for i, score := range scores {
		if score > 0 {
			scores[i] = score / top
		}
	}
}

// best returns up to n of the numbers below count that have a positive score, highest first and the lower of a tie first.
func best(n, count int, score func(int) float32) []int {
	var top []int
	var floor float32
	for i := 0; i < count && n > 0; i++ {
		s := score(i)
		if s <= floor {
			continue
		}
		if len(top) < n {
			top = append(top, 0)
		}
		at := len(top) - 1
		for ; at > 0 && score(top[at-1]) < s; at-- {
			top[at] = top[at-1]
		}
		if top[at] = i; len(top) == n {
			floor = score(top[n-1])
		}
	}
	return top
}

// Top returns the paths of up to n files that match best. The working tree may no longer have them all.
func (m *Match) Top(n int) []string {
	if m == nil {
		return nil
	}
	var paths []string
	for _, file := range best(n, len(m.messages), func(i int) float32 { return m.messages[i] + m.votes[i] }) {
		paths = append(paths, string(m.history.paths.at(file)))
	}
	return paths
}

// Of returns the signals of the file at path, which are zero if no recent commit changed it.
func (m *Match) Of(path string) Signals {
	if m == nil {
		return Signals{}
	}
	h := m.history
	file, ok := find(&h.paths, path)
	if !ok {
		return Signals{}
	}
	return Signals{
		Messages: m.messages[file],
		Votes:    m.votes[file],
		Churn:    logShare(h.fileCommits[file], h.mostCommits),
		Recency:  1 - logShare(h.fileNewest[file], uint32(len(h.commitLength))),
	}
}

func logShare(part, whole uint32) float32 {
	return float32(math.Log1p(float64(part)) / math.Log1p(float64(whole)))
}
