package tool

import (
	"fmt"
	"strings"

	"deliberate/internal/repo"
)

const (
	// pageSize bounds a whole result, in bytes.
	pageSize = 24_000
	// noteSize bounds each of the one or two notes that may end a result.
	noteSize = 1000
)

// A page is a result being written, and the lines that it has shown.
type page struct {
	text  strings.Builder
	shown []repo.Span
}

// room returns how many more bytes fit ahead of the closing notes.
func (p *page) room() int { return pageSize - 2*noteSize - p.text.Len() }

// add writes text whole or not at all, and reports which.
func (p *page) add(text string) bool {
	if len(text) > p.room() {
		return false
	}
	p.text.WriteString(text)
	return true
}

// show records that span's text is on the page.
func (p *page) show(span repo.Span) {
	if last := len(p.shown) - 1; last >= 0 && p.shown[last].Path == span.Path && p.shown[last].To+1 == span.From {
		p.shown[last].To = span.To
		return
	}
	p.shown = append(p.shown, span)
}

// note writes a closing remark, for which room is always kept.
func (p *page) note(format string, args ...any) {
	const marks = 50 // the brackets, and what Clip adds
	fmt.Fprintf(&p.text, "[%s]\n", repo.Clip(fmt.Sprintf(format, args...), 0, noteSize-marks))
}

// list writes as many entries as fit, from offset on.
func (p *page) list(entries []string, offset int) error {
	if offset >= len(entries) {
		return pastEnd(offset, len(entries))
	}
	for i := offset; i < len(entries); i++ {
		if !p.add(entries[i] + "\n") {
			p.note("paged: %d-%d of %d; repeat with offset %d for more", offset+1, i, len(entries), i)
			break
		}
	}
	return nil
}

func pastEnd(offset, total int) error {
	return fmt.Errorf("offset %d is past the end; there are %d results", offset, total)
}
