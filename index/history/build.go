package history

import (
	"maps"
	"slices"
)

// build indexes commits, newest first, under the paths that their files have at head.
func build(head string, commits []commit) *History {
	current := map[string]string{} // from a path as of the commit in hand to today's, or to "" if the file is gone
	today := func(path string) string {
		if now, ok := current[path]; ok {
			return now
		}
		return path
	}
	var kept []commit
	numbers := map[string]uint32{}
	for _, c := range commits {
		live := commit{stems: c.stems}
		for _, path := range c.files {
			if now := today(path); now != "" {
				current[path] = now
				numbers[now] = 0
				live.files = append(live.files, now)
			}
		}
		for pair := range slices.Chunk(c.renames, 2) {
			current[pair[0]] = today(pair[1])
		}
		for _, path := range c.deleted {
			if _, restored := current[path]; !restored {
				current[path] = ""
			}
		}
		if len(live.files) > 0 {
			kept = append(kept, live)
		}
	}

	h := &History{head: head}
	for i, path := range slices.Sorted(maps.Keys(numbers)) {
		numbers[path] = uint32(i)
		h.paths.add([]byte(path))
	}
	h.fileLength, h.fileCommits, h.fileNewest = make([]uint32, len(numbers)), make([]uint32, len(numbers)), make([]uint32, len(numbers))
	postings := map[string][]uint16{}
	var files []uint32
	for i, c := range kept {
		files = files[:0]
		for _, path := range c.files {
			file := numbers[path]
			files = append(files, file)
			if h.fileCommits[file]++; h.fileCommits[file] == 1 {
				h.fileNewest[file] = uint32(i)
			}
			h.fileLength[file] += uint32(len(c.stems))
		}
		h.commitFiles.add(files)
		h.commitLength = append(h.commitLength, uint32(len(c.stems)))
		for _, stem := range c.stems {
			postings[stem] = append(postings[stem], uint16(i))
		}
	}
	for _, stem := range slices.Sorted(maps.Keys(postings)) {
		h.stems.add([]byte(stem))
		h.postings.add(postings[stem])
	}
	h.computeNorms()
	return h
}
