package check

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// closest returns the candidate most like name, or "" if every one differs in
// more than half its letters.
func closest(name string, candidates []string) (best string) {
	least := 0.51
	for _, other := range candidates {
		edits := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other))
		if cost := float64(edits) / float64(max(len(name), len(other))); cost < least || cost == least && other < best {
			best, least = other, cost
		}
	}
	return best
}

// nearest words a suggestion as the end of a message.
func nearest(name string) string {
	if name == "" {
		return ""
	}
	return "; the nearest is " + name
}
