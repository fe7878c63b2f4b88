// Package spelling tells how near a mistyped name is to a real one.
package spelling

import "strings"

// Distance is Levenshtein's, in bytes.
func Distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Nearest returns the name that a mistyped one most likely stands for, or "" if none is near.
func Nearest(typed string, names []string) (nearest string) {
	typed = strings.ToLower(typed)
	least := min(len(typed), 3)
	for _, name := range names {
		distance := Distance(typed, name)
		if len(typed) > 2 && strings.HasPrefix(name, typed) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest, least = name, distance
		}
	}
	return nearest
}
