package page

import (
	"fmt"
	"slices"

	"deliberate/internal/doc"
)

// The picture's measures, in pixels.
const (
	laneWidth  = 150
	rowHeight  = 76
	stepsWidth = 112 // of the column that names the steps
	headHeight = 52
	labelBytes = 20 // what fits beside a dot; the table says it all
)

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
	X, Y         int
	Title, Under string
}

type arrow struct {
	Path  string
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
	p := &picture{Width: stepsWidth + len(seats)*laneWidth}
	for i, seat := range seats {
		p.Lanes = append(p.Lanes, label{Text: doc.Clip(seat, labelBytes), X: stepsWidth + i*laneWidth})
	}
	dots, y := map[*move]dot{}, headHeight-rowHeight
	for i, m := range moves {
		// A step's moves share a row, unless one follows from another.
		follows := slices.ContainsFunc(m.Debts, func(d debt) bool { return dots[d.To].Y == y }) ||
			slices.ContainsFunc(p.Dots, func(d dot) bool { return d.Seat == m.Seat && d.Y == y })
		if i == 0 || moves[i-1].Step != m.Step {
			y += rowHeight
			p.Steps = append(p.Steps, label{Text: doc.Clip(m.Step, labelBytes), Y: y})
		} else if follows {
			y += rowHeight
		}
		d := dot{move: m, X: p.Lanes[slices.Index(seats, m.Seat)].X, Y: y, Title: doc.Clip(m.Vote, labelBytes), Under: doc.Clip(m.Did, labelBytes)}
		if m.Was != "" && m.Did == "" {
			d.Under = doc.Clip("was "+m.Was, labelBytes)
		}
		if d.Title == "" {
			d.Title, d.Under = d.Under, ""
		}
		for _, debt := range m.Debts {
			p.Arrows = append(p.Arrows, arrow{curve(dots[debt.To], d), m.Moved()})
		}
		dots[m], p.Dots = d, append(p.Dots, d)
	}
	p.Height = y + rowHeight/2
	return p
}

// curve leaves one dot beside its lane, crosses between two rows, where there are
// no words, and comes down on the other.
func curve(from, to dot) string {
	const aside = 12 // keeps it off the dots that it passes
	x, level := from.X-aside, to.Y-rowHeight/2+2
	turn, land := x+aside, to.X-aside
	if to.X < from.X {
		turn, land = x-aside, to.X+aside
	}
	if to.X < from.X { // the two directions do not share a line
		level -= 6
	}
	return fmt.Sprintf("M%d %d Q%d %d %d %d V%d Q%d %d %d %d H%d Q%d %d %d %d V%d",
		from.X, from.Y, x, from.Y, x, from.Y+aside, level-aside, x, level, turn, level, land, to.X, level, to.X, level+aside, to.Y-9)
}
