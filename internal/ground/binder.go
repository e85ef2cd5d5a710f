package ground

import (
	"slices"
	"strings"

	"deliberate/internal/repo"
)

// A binder collects excerpts that do not overlap, and counts their bytes.
type binder struct {
	view     *repo.View
	sizes    map[string]int64
	allows   func(file string) bool
	lines    map[string][]string
	excerpts []repo.Excerpt
	used     int
}

// minExcerpt is the room, in bytes, below which no further file is worth opening.
const minExcerpt = 200

// fill adds each of spans that fits within limit.
func (b *binder) fill(spans []repo.Span, limit int) {
	for _, span := range spans {
		if limit-b.used < minExcerpt {
			return
		}
		// A large territory has thousands of files that are plainly too long for what is left.
		if _, open := b.lines[span.Path]; open || span != whole(span.Path) || b.sizes[span.Path] <= int64(limit-b.used) {
			b.add(span, limit)
		}
	}
}

// addAll adds files whole, and reports whether all of them fit.
func (b *binder) addAll(files []string, limit int) bool {
	return !slices.ContainsFunc(files, func(file string) bool { return !b.add(whole(file), limit) })
}

// add takes in span unless that would pass limit, which it reports. Excerpts
// that span touches are joined with it, in the place of the earliest.
func (b *binder) add(span repo.Span, limit int) bool {
	touches := func(e repo.Excerpt) bool { return e.Path == span.Path && e.From-1 <= span.To && span.From-1 <= e.To }
	joined, freed := span, 0
	for _, e := range b.excerpts {
		if touches(e) {
			joined.From, joined.To = min(joined.From, e.From), max(joined.To, e.To)
			freed += len(e.String())
		}
	}
	e, ok := b.cut(joined)
	if !ok {
		return true // there is nothing to show, and that always fits
	}
	used := b.used - freed + len(e.String())
	if used > limit {
		return false
	}
	at := slices.IndexFunc(b.excerpts, touches)
	if at < 0 {
		at = len(b.excerpts)
	}
	b.excerpts, b.used = slices.Insert(slices.DeleteFunc(b.excerpts, touches), at, e), used
	return true
}

func (b *binder) cost(span repo.Span) int {
	e, _ := b.cut(span)
	return len(e.String())
}

// cut returns as much of span as the file has.
func (b *binder) cut(span repo.Span) (repo.Excerpt, bool) {
	lines, ok := b.lines[span.Path]
	if !ok && b.allows(span.Path) {
		text, _ := b.view.Read(span.Path) // a binary or vanished file has no lines
		lines = repo.Lines(text)
		b.lines[span.Path] = lines
	}
	if span.To = min(span.To, len(lines)); span.From > span.To {
		return repo.Excerpt{}, false
	}
	return repo.Excerpt{Span: span, Text: strings.Join(lines[span.From-1:span.To], "\n") + "\n"}, true
}
