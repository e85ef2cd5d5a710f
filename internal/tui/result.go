package tui

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"deliberate/internal/doc"
	"deliberate/internal/run"
)

// glance is how much unchanged text the final screen shows beside a change, in bytes.
const glance = 36

// Changes draws the diff of a file, with the reasons for each part beneath it,
// and then the changes that are not in it. After is "" if there is no new text.
func (s Screen) Changes(name, before, after string, changes []run.Change) string {
	p := s.column()
	before, after = doc.LF(before), doc.LF(after)
	told := map[string]string{} // each reason so far, to the edit that gave it
	if after != "" && after != before {
		p.line(bold.of(name))
		p.rule("")
		old, now := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
		wrote := func(c run.Change, h lcs.Diff) bool {
			return c.Fate == run.Standing && (touches(after, c.After, h.ReplStart, h.ReplEnd) || touches(before, c.Before, h.Start, h.End))
		}
		// An empty line does not part what one edit wrote.
		for _, h := range joined(lcs.DiffLines(old, now), func(last, next lcs.Diff) bool {
			return next.Start == last.End+1 && old[last.End] == "\n" &&
				slices.ContainsFunc(changes, func(c run.Change) bool { return wrote(c, last) && wrote(c, next) })
		}) {
			p.diff(strings.Join(old[h.Start:h.End], ""), strings.Join(now[h.ReplStart:h.ReplEnd], ""), h.ReplStart+1, glance)
			var later []run.Change
			for _, c := range changes {
				if wrote(c, h) {
					p.reason(c, told)
				} else {
					later = append(later, c)
				}
			}
			changes = later
			p.gap()
		}
	}
	for _, c := range run.ByReason(changes) {
		if c.Fate == run.Proposed && c.Before != "" {
			p.edit(c.Edit, before)
		}
		p.reason(c, told)
		p.gap()
	}
	return p.String()
}

// touches reports whether passage stands once in text, and meets the lines from start up to end.
func touches(text, passage string, start, end int) bool {
	above, _, _ := strings.Cut(text, passage)
	first := strings.Count(above, "\n")
	return strings.Count(text, passage) == 1 && first < end && start <= first+strings.Count(passage, "\n")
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
