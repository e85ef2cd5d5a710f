package page

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"deliberate/internal/doc"
)

// A move is a seat's final answer to one request, and what it took from others.
// Nothing here is inferred: a debt is an id that the answer names, or an earlier
// stance on the subject that it answers.
type move struct {
	turn
	Vote, Did string
	Was       string // its earlier vote, if this one differs
	Debts     []debt

	ids     []string          // of what it brought
	stances map[string]string // by subject; "" is the whole
}

// A debt is what a move took from another seat.
type debt struct {
	To  *move // that seat's latest, of those that it took from
	IDs []string
}

// Moved reports whether the seat changed its vote, gave way or revised its position.
func (m *move) Moved() bool {
	return m.Was != "" || strings.Contains(m.Vote, "concede") || m.Said().field("contribution").Text == "revise"
}

// moves returns the run's final answers, in order.
func (v *view) moves() (moves []*move) {
	for _, t := range v.Turns() {
		if t.Final {
			moves = append(moves, newMove(t))
		}
	}
	v.credit(moves)
	for i, m := range moves {
		m.recall(moves[:i])
		m.borrow(moves[:i])
	}
	return moves
}

// contributions names the lists in an answer that are worth counting.
var contributions = map[string]string{
	"disclosures": "fact", "facts": "fact", "accepted_evidence": "claim", "claims": "claim", "findings": "finding",
	"amendments": "edit", "adopts": "edit", "edits": "edit", "objections": "objection", "marks": "mark", "tensions": "tension",
	"agreements": "agreement",
}

func newMove(t turn) *move {
	m, said := &move{turn: t, stances: map[string]string{}}, t.Said()
	var nouns, votes []string
	counts := map[string]int{}
	for _, f := range said.Fields {
		if noun := contributions[f.Name]; noun != "" && (len(f.List) > 0 || noun == "finding") {
			nouns = appendNew(nouns, noun)
			counts[noun] += len(f.List)
		}
	}
	for i, noun := range nouns {
		nouns[i] = doc.Count(counts[noun], noun)
	}
	m.Did = strings.Join(nouns, ", ")
	for n := range said.all {
		id := cmp.Or(n.field("tension").Text, n.field("id").Text)
		if stance := cmp.Or(n.field("stance").Text, n.field("verdict").Text); stance != "" {
			m.stances[id], votes = stance, appendNew(votes, stance)
		} else if id != "" {
			m.ids = append(m.ids, id, t.Seat+"/"+id)
		}
	}
	m.Vote = cmp.Or(strings.Join(votes, ", "), said.field("contribution").Text, said.field("action").Text, said.field("outcome").Text)
	if len(t.Problems) > 0 || t.Failure != "" {
		m.Vote, m.Did, m.stances = "no vote", "", nil
	}
	return m
}

// credit gives each id that the engine assigned to the move that first had its words.
func (v *view) credit(moves []*move) {
	give := func(id, seat, words string) {
		for _, m := range moves {
			if m.Seat != seat {
				continue
			}
			for n := range m.Said().all {
				if n.Text != "" && doc.OneLine(n.Text) == doc.OneLine(words) {
					m.ids = append(m.ids, id)
					return
				}
			}
		}
	}
	for _, c := range v.Result.Changes {
		give(c.ID, c.Seat, c.Summary)
	}
	for _, f := range slices.Concat(v.Detail.Facts, v.Detail.Claims) {
		give(f.ID, f.Seat, f.Claim)
	}
	for _, f := range v.Detail.Findings {
		give(f.ID, f.Seat, f.Problem)
	}
	for _, review := range v.Detail.Reviews {
		for _, mark := range review.Marks {
			give(mark.ID, mark.Reviewer, mark.Comment)
		}
	}
	for _, t := range v.Detail.Tensions {
		for _, side := range t.Sides { // a review is its author's first stance on the tension
			if i := slices.IndexFunc(moves, func(m *move) bool { return slices.Contains(m.ids, side.ID) }); i >= 0 && moves[i].stances != nil {
				moves[i].stances[t.ID] = ""
			}
		}
	}
}

// recall sets the move's stances against the latest earlier ones on each subject.
func (m *move) recall(earlier []*move) {
	for _, subject := range slices.Sorted(maps.Keys(m.stances)) {
		var heard []string
		for _, e := range slices.Backward(earlier) {
			was, spoke := e.stances[subject]
			if !spoke || e.Step == m.Step || slices.Contains(heard, e.Seat) {
				continue
			}
			heard = append(heard, e.Seat)
			if e.Seat != m.Seat && subject != "" {
				m.owe(e, subject)
			} else if e.Seat == m.Seat && was != "" && was != m.stances[subject] {
				m.Was = was
			}
		}
	}
}

var (
	// name matches what may be an id.
	name = regexp.MustCompile(`[\pL\pN_]+(?:[-/][\pL\pN_]+)*`)
	// In running text, an id must look like no plain word.
	unusual = regexp.MustCompile(`[\pN_/-]`)
)

// borrow finds the ids of other seats' facts, claims and edits in the answer.
func (m *move) borrow(earlier []*move) {
	if len(earlier) == 0 || earlier[0].Step == m.Step && len(m.stances) == 0 {
		return // seats open blind, and may only have hit on the same name
	}
	for n := range m.Said().all {
		if n.Exact() || n.Name == "passage" {
			continue
		}
		for _, id := range name.FindAllString(n.Text, -1) {
			owns := func(e *move) bool { return slices.Contains(e.ids, id) }
			own := slices.ContainsFunc(earlier, func(e *move) bool { return e.Seat == m.Seat && owns(e) })
			if i := slices.IndexFunc(earlier, owns); i >= 0 && !own && !owns(m) && (id == n.Text || unusual.MatchString(id)) {
				m.owe(earlier[i], id)
			}
		}
	}
}

func (m *move) owe(to *move, id string) {
	i := slices.IndexFunc(m.Debts, func(d debt) bool { return d.To.Seat == to.Seat })
	if i < 0 {
		i, m.Debts = len(m.Debts), append(m.Debts, debt{To: to})
	}
	d := &m.Debts[i]
	if d.IDs = appendNew(d.IDs, id); to.Number > d.To.Number {
		d.To = to
	}
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
