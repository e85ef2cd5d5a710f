// Package tui draws runs and plans in a terminal: the live view, the final
// screen, the walk through decisions, and the pager. It knows no protocol.
//
// All that it shows is made of spans, and a span reaches the screen only through
// [doc.Visible]. It uses the terminal's own sixteen colours, and so never has to
// ask what the background is.
package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"deliberate/internal/doc"
)

// A style is the parameters of one SGR sequence, each ending in a semicolon.
// Styles combine with +.
type style string

const (
	plain     style = ""
	bold      style = "1;"
	faint     style = "2;"
	italic    style = "3;"
	underline style = "4;"
	struck    style = "9;"
	red       style = "31;"
	green     style = "32;"
	yellow    style = "33;"
	accent    style = "35;"
	cyan      style = "36;"
)

// A span is untrusted text in one style.
type span struct {
	style style
	text  string
}

func (s style) of(text string) span { return span{s, text} }

func (s style) f(format string, args ...any) span { return span{s, fmt.Sprintf(format, args...)} }

// prose returns text on one line, with what stands in backticks set as code.
func (s style) prose(text string) (spans []span) {
	parts := strings.Split(doc.OneLine(text), "`")
	if len(parts)%2 == 0 {
		return []span{s.of(doc.OneLine(text))}
	}
	for i, part := range parts {
		if i%2 == 1 {
			spans = append(spans, (s + cyan).of("`"+part+"`"))
		} else {
			spans = append(spans, s.of(part))
		}
	}
	return spans
}

func visible(text string) string {
	return strings.ReplaceAll(doc.Visible(doc.LF(text)), "\t", "    ")
}

func widthOf(spans ...span) (n int) {
	for _, s := range spans {
		n += ansi.StringWidth(visible(s.text))
	}
	return n
}

func blank(n int) span { return plain.of(strings.Repeat(" ", max(0, n))) }

// pad fills s out to a column's width.
func pad(s span, width int) span { return s.style.of(s.text + blank(width-widthOf(s)).text) }

// A Screen is what drawing needs to know of a terminal.
type Screen struct {
	Width, Height int
	// Plain leaves out colour and all other styles, as NO_COLOR asks.
	Plain bool
}

// measure is the longest line of prose that is still easy to read.
const measure = 110

// A page is lines that are ready for the screen, and no wider than it.
type page struct {
	Screen
	lines []string
}

func (s Screen) page() *page { return &page{Screen: s} }

// column returns a page that is no wider than [measure].
func (s Screen) column() *page {
	s.Width = min(s.Width, measure)
	return s.page()
}

func (s Screen) paint(spans ...span) string {
	var b strings.Builder
	for _, sp := range spans {
		text := strings.ReplaceAll(visible(sp.text), "\n", " ")
		if !s.Plain && sp.style != plain && text != "" {
			text = "\x1b[" + strings.TrimSuffix(string(sp.style), ";") + "m" + text + ansi.ResetStyle
		}
		b.WriteString(text)
	}
	return b.String()
}

// line adds one line, cut at the edge.
func (p *page) line(spans ...span) {
	p.lines = append(p.lines, ansi.Truncate(p.paint(spans...), p.Width, "…"))
}

// between adds one line with right at its far end, if there is room for both.
func (p *page) between(left, right []span) {
	if room := p.Width - widthOf(left...) - widthOf(right...); room >= 2 {
		left = slices.Concat(left, []span{blank(room)}, right)
	}
	p.line(left...)
}

// gap adds an empty line, unless that would be the first or a second.
func (p *page) gap() {
	if n := len(p.lines); n > 0 && p.lines[n-1] != "" {
		p.line()
	}
}

// hang adds body, wrapped, with lead before its first line and the rest indented to match.
func (p *page) hang(lead span, body ...span) {
	p.wrap([]span{lead}, []span{blank(widthOf(lead))}, body)
}

// wrap adds body, with first before its first line and rest before each other.
func (p *page) wrap(first, rest, body []span) {
	for _, line := range fold(body, p.Width-max(widthOf(first...), widthOf(rest...))) {
		p.line(slices.Concat(first, line)...)
		first = rest
	}
}

func (p *page) String() string {
	if len(p.lines) == 0 {
		return ""
	}
	return strings.Join(p.lines, "\n") + "\n"
}

// fold breaks spans into lines, at spaces where it can. Unlike ansi.Wrap it
// never breaks at a hyphen, which would split flags and file names.
func fold(spans []span, width int) (lines [][]span) {
	width = max(width, 2) // the widest character
	spans = slices.Clone(spans)
	var all strings.Builder
	for i := range spans {
		spans[i].text = visible(spans[i].text)
		all.WriteString(spans[i].text)
	}
	take := func(n int) (taken []span) {
		for n > 0 {
			k := min(n, len(spans[0].text))
			taken, n = append(taken, spans[0].style.of(spans[0].text[:k])), n-k
			if spans[0].text = spans[0].text[k:]; spans[0].text == "" {
				spans = spans[1:]
			}
		}
		return taken
	}
	for text, more := all.String(), true; more; {
		var end, next int
		end, next, more = firstLine(text, width)
		lines, text = append(lines, take(end)), text[next:]
		take(next - end)
	}
	return lines
}

// firstLine returns where the first line of text ends, and where the next begins if there is one.
func firstLine(text string, width int) (end, next int, more bool) {
	space, inWord := 0, false
	for used := 0; end < len(text); {
		cluster, cells := ansi.FirstGraphemeCluster(text[end:], ansi.GraphemeWidth)
		if cluster == "\n" {
			return end, end + 1, true
		}
		if cluster == " " && inWord {
			space = end
		}
		if used += cells; used > width && end > 0 {
			if space > 0 {
				end = space
			}
			next = len(text) - len(strings.TrimLeft(text[end:], " "))
			return end, next, next < len(text)
		}
		end, inWord = end+len(cluster), cluster != " "
	}
	return end, end, false
}
