package page

import (
	"cmp"
	"fmt"
	"slices"

	"deliberate/internal/doc"
)

// The picture's measures, in pixels.
const (
	rowHeight  = 84
	headHeight = 52
	letter     = 7  // the mean width of one
	gutter     = 34 // between lanes, besides their words
)

// longestLabel is the most bytes that stand beside a dot. The table says it all.
const longestLabel = 24

// A picture has a lane for each seat, with time running down.
type picture struct {
	Width, Height int
	Lanes, Steps  []label
	Dots          []dot
	Arrows        []arrow
}

type label struct {
	Text string
	X, Y int
}

type dot struct {
	*move
	Lane, X, Y   int
	Title, Under string
}

type arrow struct {
	Path  string
	Lane  int  // that it leaves
	Moved bool // it ends in a changed vote
}

// Picture draws who moved whom. It is nil unless several seats answered.
func (v *view) Picture() *picture {
	moves := v.moves()
	var seats []string
	for _, s := range v.Log.Start.Seats {
		if slices.ContainsFunc(moves, func(m *move) bool { return m.Seat == s.Name }) {
			seats = append(seats, s.Name)
		}
	}
	for _, m := range moves {
		seats = appendNew(seats, m.Seat)
	}
	if len(seats) < 2 {
		return nil
	}
	p := &picture{}
	p.rows(moves)
	p.lanes(seats)
	for _, to := range p.Dots {
		for _, debt := range to.Debts {
			from := p.Dots[slices.Index(moves, debt.To)]
			p.Arrows = append(p.Arrows, arrow{curve(from, to), from.Lane, to.Moved()})
		}
	}
	return p
}

// rows gives each move its dot. A step's moves share a row, unless one follows from another.
func (p *picture) rows(moves []*move) {
	y := headHeight - rowHeight
	for i, m := range moves {
		follows := func(d dot) bool {
			return d.Y == y && (d.Seat == m.Seat || slices.ContainsFunc(m.Debts, func(debt debt) bool { return debt.To == d.move }))
		}
		if i == 0 || moves[i-1].Step != m.Step {
			y += rowHeight
			p.Steps = append(p.Steps, label{Text: doc.Clip(m.Step, longestLabel), Y: y})
		} else if slices.ContainsFunc(p.Dots, follows) {
			y += rowHeight
		}
		title, under := m.Vote, m.Did
		if title == "" {
			title, under = cmp.Or(m.Did, "answered"), ""
		} else if m.Was != "" && under == "" {
			under = "was " + m.Was
		}
		p.Dots = append(p.Dots, dot{move: m, Y: y, Title: doc.Clip(title, longestLabel), Under: doc.Clip(under, longestLabel)})
	}
	p.Height = y + rowHeight/2
}

// lanes puts each dot in its seat's lane, which is as wide as its words.
func (p *picture) lanes(seats []string) {
	for _, step := range p.Steps {
		p.Width = max(p.Width, letter*len(step.Text)+gutter/2)
	}
	for lane, seat := range seats {
		name := doc.Clip(seat, longestLabel)
		longest := len(name)
		for i := range p.Dots {
			if d := &p.Dots[i]; d.Seat == seat {
				d.Lane, d.X, longest = lane, p.Width, max(longest, len(d.Title), len(d.Under))
			}
		}
		p.Lanes = append(p.Lanes, label{Text: name, X: p.Width})
		p.Width += letter*longest + gutter
	}
}

// curve leaves one dot beside its lane, crosses above the other's row, where there
// are no words, and comes down on it. Each lane has its own level to cross at.
func curve(from, to dot) string {
	const bend = 10 // also how far it keeps from the dots that it passes
	x, level := from.X-bend, to.Y-rowHeight/2+10-from.Lane%4*5
	turn, land := x+bend, to.X-bend
	if to.X < from.X {
		turn, land = x-bend, to.X+bend
	}
	return fmt.Sprintf("M%d %d Q%d %d %d %d V%d Q%d %d %d %d H%d Q%d %d %d %d V%d",
		from.X, from.Y, x, from.Y, x, from.Y+bend, level-bend, x, level, turn, level, land, to.X, level, to.X, level+bend, to.Y-9)
}
