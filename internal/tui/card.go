package tui

import (
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

var margin = blank(1)

func (w *walk) View() tea.View { return w.window.view(w.head(), w.foot()) }

func (w *walk) layOut() {
	body, _ := w.body()
	w.window.set(body.lines, w.Height-len(w.head().lines)-len(w.foot().lines))
}

// follow scrolls the option under the cursor into sight.
func (w *walk) follow() {
	_, line := w.body()
	w.window.top = max(min(w.window.top, line), line+2-w.window.height)
}

func (w *walk) head() *page {
	p := w.page()
	place := bold.of("Review")
	if w.at < len(w.items) {
		place = bold.f("%d of %d", w.at+1, len(w.items))
	}
	var signs []span
	for i, it := range w.items {
		sign, _ := w.standing(it)
		if i == w.at {
			sign = accent.of("●")
		}
		signs = append(signs, sign, margin)
	}
	p.between(append([]span{(accent + bold).of(" decide "), place, blank(2)}, signs...), []span{faint.of(w.name), margin})
	p.rule("")
	return p
}

func (w *walk) foot() *page {
	p := w.page()
	if n := w.window.below(); n > 0 {
		p.rule("↓ " + doc.Count(n, "more line"))
	} else {
		p.rule("")
	}
	moves := []string{"s", "skip", "←", "back", "q", "quit"}
	switch {
	case w.at == len(w.items) && w.unwritten:
		p.keys("enter", "record", "w", "record and write the file", "←", "back", "q", "quit without recording")
	case w.at == len(w.items):
		p.keys("enter", "record", "←", "back", "q", "quit without recording")
	case w.asking:
		typed := w.page()
		typed.hang(bold.of(" Why not? "), plain.of(string(w.reason)), accent.of("█"))
		const rows = 3
		p.lines = append(p.lines, typed.lines[max(0, len(typed.lines)-rows):]...)
		p.keys("enter", "reject "+strings.Join(append([]string{w.items[w.at].id}, w.items[w.at].chain...), ", "), "esc", "cancel")
	case w.items[w.at].picks() && w.items[w.at].choice.Several:
		p.keys(append([]string{"enter", "go on", "space", "tick", "↑↓", "move"}, moves...)...)
	case w.items[w.at].picks():
		p.keys(append([]string{"enter", "choose", "↑↓", "move"}, moves...)...)
	case w.items[w.at].change == nil:
		p.keys(append([]string{"y", "yes", "n", "no", "↑↓", "scroll"}, moves...)...)
	default:
		p.keys(append([]string{"y", "keep", "n", "reject", "↑↓", "scroll"}, moves...)...)
	}
	return p
}

// body returns the item or the review, and the line that the cursor is on.
func (w *walk) body() (p *page, cursor int) {
	p = w.column()
	if w.at == len(w.items) {
		w.review(p)
		return p, 0
	}
	it := w.items[w.at]
	p.hang((accent+bold).f(" %s  ", it.id), bold.prose(it.title())...)
	_, standing := w.standing(it)
	about := []span{standing}
	var summary string
	if it.change != nil {
		_, origin, rest := describe(*it.change)
		about, summary = append(about, faint.of(origin)), rest
	}
	if twins := w.twins(it); len(twins) > 0 {
		about = append(about, faint.of(" · same reason as "+strings.Join(twins, ", ")))
	}
	if len(it.chain) > 0 {
		about = append(about, yellow.of(" · stands or falls with "+strings.Join(it.chain, ", ")))
	}
	p.hang(blank(len(it.id)+3), about...)
	if p.gap(); summary != "" {
		p.hang(margin, plain.prose(summary)...)
		p.gap()
	}
	if it.change != nil && it.change.Before != "" {
		p.edit(it.change.Edit, w.text)
		p.gap()
	}
	if it.choice != nil {
		cursor = w.choice(p, it)
	}
	if it.change != nil {
		p.grounds(*it.change)
	}
	return p, cursor
}

func (it item) title() string {
	if it.choice != nil {
		return strings.SplitAfter(it.choice.Question, "? ")[0]
	}
	title, _, _ := describe(*it.change)
	return title
}

func (w *walk) choice(p *page, it item) (cursor int) {
	c := it.choice
	details := c.Details
	if _, more, _ := strings.Cut(c.Question, "? "); it.change == nil && w.result.Text != "" {
		w.list(p, w.items[:w.at]) // it is about the text that these make
		p.paragraphs(1, w.result.Summary)
		p.gap()
	} else if more != "" {
		p.hang(margin, plain.prose(more)...)
		p.gap()
	}
	if it.picks() {
		options, widest := listed(c), 0
		for _, o := range options {
			widest = max(widest, widthOf(plain.of(o)))
		}
		for i, o := range options {
			pointer, box, name := blank(3), plain.of(""), plain.of(o)
			if i == w.cursor {
				pointer, name.style, cursor = accent.of(" ❯ "), accent+bold, len(p.lines)
			}
			if slices.Contains(w.ticked, o) {
				box = green.of("[x] ")
			} else if c.Several {
				box = faint.of("[ ] ")
			}
			lead := []span{pointer, box, pad(name, widest+2)}
			p.wrap(lead, []span{blank(widthOf(lead...))}, faint.prose(c.About[o]))
			details = slices.DeleteFunc(slices.Clone(details), func(d string) bool { return c.About[o] != "" && strings.HasSuffix(d, c.About[o]) })
		}
		p.gap()
	}
	for _, detail := range details {
		p.hang(faint.of(" • "), plain.prose(detail)...)
	}
	p.gap()
	return cursor
}

// grounds adds the reason for a change, and each of its facts with its source lines.
func (p *page) grounds(c run.Change) {
	if len(c.Facts) == 0 || c.Facts[0].Claim != c.Reason {
		p.hang(bold.of(" Why  "), plain.prose(c.Reason)...)
	}
	for _, f := range c.Facts {
		lead := bold.of(" Fact ")
		if p.gap(); f.Claim == c.Reason {
			lead.text = " Why  "
		}
		p.hang(lead, plain.prose(f.Claim)...)
		for _, v := range f.Evidence {
			p.source(v)
		}
	}
}

func (p *page) source(v evidence.Verdict) {
	p.hang(green.of("      ✓ "), cyan.of(v.Brief()))
	if v.Source == "" {
		return
	}
	lines := strings.Split(strings.TrimRight(visible(v.Source), "\n"), "\n")
	indent := math.MaxInt
	for _, line := range lines {
		if text := strings.TrimLeft(line, " "); text != "" {
			indent = min(indent, len(line)-len(text))
		}
	}
	for i, line := range lines {
		lead := faint.f("%11d │ ", v.Line+i)
		p.wrap([]span{lead}, []span{faint.f("%11s │ ", "")}, []span{plain.of(line[min(indent, len(line)):])})
	}
}

// list adds items in brief, each with where it stands.
func (w *walk) list(p *page, items []item) {
	widest := 0
	for _, it := range items {
		widest = max(widest, len(it.id))
	}
	for _, it := range items {
		sign, words := w.standing(it)
		lead := []span{margin, sign, margin, pad((accent + bold).of(it.id), widest+2)}
		p.wrap(lead, []span{blank(widthOf(lead...))}, []span{plain.of(doc.Clip(doc.OneLine(it.title()), measure)), faint.of(" · "), words})
	}
	p.gap()
}

func (w *walk) review(p *page) {
	w.list(p, w.items)
	p.hang(margin, bold.f("%s to record.", doc.Count(len(w.decisions()), "decision")), plain.of(" Nothing has been changed yet."))
	if w.unwritten {
		p.hang(margin, yellow.of("The file does not hold these edits."))
	}
}
