package tui

import (
	"regexp"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/run"
)

// glance is how much unchanged text the final screen shows beside a change, in bytes.
const glance = 36

// Changes draws the diff that a result makes of a file's text, with the reasons
// for each part beneath it, and then the changes that are not in it.
func (s Screen) Changes(name, text string, r *run.Result) string {
	p, left := s.column(), slices.Clone(r.Changes)
	told := map[string]string{} // each reason so far, to the edit that gave it
	if len(r.Edits()) > 0 {
		p.line(bold.of(name))
		p.rule("")
	}
	line := 1 // in the new text
	for _, b := range doc.Blocks(text, r.Edits()) {
		if b.Before != b.After {
			p.diff(b.Before, b.After, line, glance)
			here := func(c run.Change) bool { return slices.Contains(b.Edits, c.ID) }
			for _, c := range left {
				if here(c) {
					p.reason(c, told)
				}
			}
			left = slices.DeleteFunc(left, here)
			p.gap()
		}
		line += strings.Count(b.After, "\n")
	}
	for _, c := range run.ByReason(left) {
		if c.Because == "" && c.Before != "" {
			p.edit(c.Edit, doc.LF(text))
		}
		p.reason(c, told)
		p.gap()
	}
	return p.String()
}

// longestTitle is the most bytes of a summary that can serve as a title.
const longestTitle = 80

// describe returns a change's title, what goes after it, and any summary that
// is neither the title nor a repetition of the diff.
func describe(c run.Change) (title, about, rest string) {
	switch {
	case len(c.Summary) <= longestTitle:
		return c.Summary, " · " + doc.OneLine(c.Target) + " · " + c.Seat, ""
	case c.Before != "" && strings.Contains(c.Summary, doc.OneLine(c.Before)):
		return c.Target, " · " + c.Seat, ""
	}
	return c.Target, " · " + c.Seat, c.Summary
}

// reason adds what a change does and why, in a few lines.
func (p *page) reason(c run.Change, told map[string]string) {
	lead, indent := (accent+bold).f("%4s   ", c.ID), blank(7)
	name, about, rest := describe(c)
	title := append(bold.prose(name), faint.of(about))
	if first, ok := told[c.Reason]; ok && c.Because+rest == "" {
		p.hang(lead, append(title, faint.of(" · same\u00a0reason\u00a0as\u00a0"+first))...)
		return
	}
	if p.hang(lead, title...); rest != "" {
		p.hang(indent, plain.prose(rest)...)
	}
	if c.Because != "" {
		p.hang(indent, yellow.f("%s: %s", c.Fate, doc.OneLine(c.Because)))
		return
	}
	told[c.Reason] = c.ID
	why := plain.prose(c.Reason)
	if len(c.Facts) > 0 {
		why = append(why, green.of(" ✓\u00a0"), cyan.of(c.Facts[0].Evidence[0].Brief()))
	}
	p.hang(indent, why...)
}

// Lines draws lines of prose, each wrapped under its own indentation.
func (s Screen) Lines(lines []string) string {
	p := s.column()
	p.paragraphs(0, lines)
	return p.String()
}

// label matches the few words before a colon that say what a line is.
var label = regexp.MustCompile("^[^:.`]{1,60}: ")

func (p *page) paragraphs(margin int, lines []string) {
	for _, line := range lines {
		text := strings.TrimLeft(line, " ")
		indent, lead := margin+len(line)-len(text), bold.of(label.FindString(text))
		if indent > margin {
			lead.style = faint
		}
		p.wrap([]span{blank(indent)}, []span{blank(indent + 2)}, append([]span{lead}, plain.prose(text[len(lead.text):])...))
	}
}

// Outcome draws how a run ended.
func (s Screen) Outcome(outcome, reason string, blocks bool) string {
	colour, mark := green, "✓ "
	if blocks {
		colour, mark = yellow, "! "
	}
	p := s.column()
	p.hang(colour.of(mark), append([]span{(colour + bold).of(outcome + ": ")}, plain.prose(reason)...)...)
	return p.String()
}

const labelWidth = 18

// Field draws a labelled remark.
func (s Screen) Field(label, text string) string {
	p := s.column()
	p.hang(pad(faint.of("  "+label+" "), labelWidth), plain.of(doc.OneLine(text)))
	return p.String()
}

// Literal draws a labelled path or command. It is left for the terminal to
// wrap, so that it can be copied whole.
func (s Screen) Literal(label, text string) string {
	lead, body := pad(faint.of("  "+label+" "), labelWidth), cyan.of(text)
	if widthOf(lead, body) > s.Width {
		return s.paint(faint.of("  "+label)) + "\n" + s.paint(blank(4), body) + "\n"
	}
	return s.paint(lead, body) + "\n"
}
