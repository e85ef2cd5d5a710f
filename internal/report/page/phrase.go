package page

import (
	"cmp"
	"strings"

	"deliberate/internal/evidence"
)

// A phrase is a part of some text, which a template may set apart.
type phrase struct {
	Text   string
	Marked bool
}

// phrases marks the code spans in a seat's words, the only markup that they may carry.
func phrases(words string) (all []phrase) {
	parts := strings.Split(words, "`")
	if len(parts)%2 == 0 || strings.Contains(words, "``") {
		return []phrase{{Text: words}}
	}
	for i, part := range parts {
		all = append(all, phrase{part, i%2 == 1})
	}
	return all
}

// cited returns a citation's source lines without their common indent. The quote
// is marked where it is only a part of them.
func cited(v evidence.Verdict) []phrase {
	source := cmp.Or(v.Source, v.Quote)
	indent := source[:len(source)-len(strings.TrimLeft(source, " \t"))]
	for line := range strings.Lines(source) {
		for strings.TrimSpace(line) != "" && !strings.HasPrefix(line, indent) {
			indent = indent[:len(indent)-1]
		}
	}
	source = strings.ReplaceAll(strings.TrimPrefix(source, indent), "\n"+indent, "\n")
	if before, after, ok := strings.Cut(source, v.Quote); ok && before+after != "" {
		return []phrase{{Text: before}, {v.Quote, true}, {Text: after}}
	}
	return []phrase{{Text: source}}
}
