package tui

import (
	"strconv"
	"strings"

	"deliberate/internal/doc"
)

const (
	removed = red + struck
	added   = green + bold
)

// wordDiff returns both texts as one, in the styles plain, removed and added.
func wordDiff(before, after string) (spans []span) {
	for _, s := range doc.WordDiff(before, after) {
		switch {
		case s.Removed:
			spans = append(spans, removed.of(s.Text))
		case s.Added:
			spans = append(spans, added.of(s.Text))
		default:
			spans = append(spans, plain.of(s.Text))
		}
	}
	return spans
}

// diff adds the word-level diff of two passages. Lines are numbered from first,
// unless that is 0. Unchanged text is cut to about keep bytes beside each change.
func (p *page) diff(before, after string, first, keep int) {
	if after == "" || before == "" || strings.HasSuffix(before, "\n") && strings.HasSuffix(after, "\n") {
		before, after = strings.TrimSuffix(before, "\n"), strings.TrimSuffix(after, "\n")
	}
	spans := wordDiff(before, after)
	if rewrites(spans) {
		spans = []span{removed.of(before + "\n"), added.of(after)}
	}
	var row []span
	number, shown := first, 0
	flush := func() {
		bar, place := barOf(row), ""
		if first > 0 && bar.style != red && number != shown {
			place, shown = strconv.Itoa(number), number
		}
		if bar.style != faint { // the margin says it all, and a struck paragraph is hard to read
			row[0].style = bar.style
		}
		lead := faint.f("%4s ", place)
		p.wrap([]span{lead, bar}, []span{blank(widthOf(lead)), bar.style.of("│ ")}, p.marked(elide(row, keep)))
		row = nil
	}
	for _, s := range spans {
		for i, text := range strings.Split(s.text, "\n") {
			if i > 0 {
				if len(row) == 0 { // an empty line is as new or as gone as its end
					row = []span{s.style.of("")}
				}
				if flush(); s.style != removed {
					number++
				}
			}
			if text != "" {
				row = append(row, s.style.of(text))
			}
		}
	}
	if len(row) > 0 {
		flush()
	}
}

// rewrites reports whether so little is kept that the texts read better one after the other.
func rewrites(diff []span) bool {
	size := map[style]int{}
	for _, s := range diff {
		size[s.style] += len(s.text)
	}
	const phrase = 24 // bytes that the eye takes in at once
	return min(size[removed], size[added]) > max(phrase, 2*size[plain])
}

// barOf tells in the margin whether a line is new, gone, or neither.
func barOf(row []span) span {
	switch {
	case len(row) == 1 && row[0].style == added:
		return green.of("+ ")
	case len(row) == 1 && row[0].style == removed:
		return red.of("- ")
	}
	return faint.of("│ ")
}

// elide shortens the unchanged start and end of a line.
func elide(row []span, keep int) []span {
	if len(row) < 2 {
		return row
	}
	if text := row[0].text; row[0].style == plain && len(text) > 2*keep {
		if _, tail, found := strings.Cut(text[len(text)-keep:], " "); found {
			row[0].text = "… " + tail
		}
	}
	if last := &row[len(row)-1]; last.style == plain && len(last.text) > 2*keep {
		last.text = doc.Clip(last.text, keep)
	}
	return row
}

// marked puts git's word-diff marks around changes where there is no colour to show them.
func (s Screen) marked(row []span) []span {
	for i, sp := range row {
		switch {
		case s.Plain && sp.style == removed:
			row[i].text = "[-" + sp.text + "-]"
		case s.Plain && sp.style == added:
			row[i].text = "{+" + sp.text + "+}"
		}
	}
	return row
}

// edit adds an edit's diff, within the lines that it touches in text if it stands there once.
func (p *page) edit(e doc.Edit, text string) {
	if strings.Count(text, e.Before) != 1 {
		p.diff(e.Before, e.After, 0, measure)
		return
	}
	above, below, _ := strings.Cut(text, e.Before)
	left := above[strings.LastIndexByte(above, '\n')+1:]
	right, _, _ := strings.Cut(below, "\n")
	if strings.HasSuffix(e.Before, "\n") {
		right = ""
	}
	p.diff(left+e.Before+right, left+e.After+right, 1+strings.Count(above, "\n"), measure)
}
