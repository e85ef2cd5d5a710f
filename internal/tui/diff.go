package tui

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"deliberate/internal/doc"
)

const (
	removed = red + struck
	added   = green + bold
)

var token = regexp.MustCompile(`(?s)[\pL\pN\pM_]+(?:[-./'’][\pL\pN\pM_]+)*|.`)

// bridge is the most bytes that may lie between two changes that read better as one.
const bridge = 5

// wordDiff returns both texts as one, in the styles plain, removed and added.
func wordDiff(before, after string) (spans []span) {
	a, b := token.FindAllString(before, -1), token.FindAllString(after, -1)
	join := func(tokens []string) string { return strings.Join(tokens, "") }
	changes := joined(lcs.DiffLines(a, b), func(last, next lcs.Diff) bool {
		kept := join(a[last.End:next.Start])
		removes, adds := last.End > last.Start || next.End > next.Start, last.ReplEnd > last.ReplStart || next.ReplEnd > next.ReplStart
		return removes && adds && len(kept) <= bridge && !strings.Contains(kept, "\n")
	})
	at := 0
	for _, d := range changes {
		spans = append(spans, plain.of(join(a[at:d.Start])), removed.of(join(a[d.Start:d.End])), added.of(join(b[d.ReplStart:d.ReplEnd])))
		at = d.End
	}
	return slices.DeleteFunc(append(spans, plain.of(join(a[at:]))), func(s span) bool { return s.text == "" })
}

// joined makes one of any two neighbouring differences that belong together.
func joined(diffs []lcs.Diff, together func(last, next lcs.Diff) bool) (all []lcs.Diff) {
	for _, d := range diffs {
		if n := len(all) - 1; n >= 0 && together(all[n], d) {
			all[n].End, all[n].ReplEnd = d.End, d.ReplEnd
		} else {
			all = append(all, d)
		}
	}
	return all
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
	flush()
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
