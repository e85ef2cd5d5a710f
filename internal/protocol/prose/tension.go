package prose

import (
	"fmt"
	"slices"

	"deliberate/internal/doc"
)

// A Tension is two reviewers asking for things that cannot both be done.
type Tension struct {
	ID     string  `json:"id"`
	Title  string  `json:"title"`
	Stakes string  `json:"stakes"`
	Sides  [2]Mark `json:"sides"`
	Moves  []Move  `json:"moves,omitempty"`
	Status Status  `json:"status"`
	How    string  `json:"how,omitempty"`    // the rule that ended it
	Agreed string  `json:"agreed,omitempty"` // the proposal that it was resolved on
	Advice string  `json:"advice,omitempty"` // the moderator's
}

// A Status is where a tension stands.
type Status string

// A panel leaves its tensions open. A finished debate leaves none so.
const (
	Open      Status = "open"
	Resolved  Status = "resolved"
	Stalemate Status = "stalemate"
	OnTable   Status = "proposal on table"
)

// The stances of a move.
const (
	concede = "concede"
	hold    = "hold"
	propose = "propose"
)

// A Move is a reviewer's response to a challenge.
type Move struct {
	Round    int    `json:"round"`
	Reviewer string `json:"reviewer"`
	Stance   string `json:"stance"`
	Reason   string `json:"reason,omitempty"`
	Proposal string `json:"proposal,omitempty"`
	Repeat   bool   `json:"repeat,omitempty"` // the reviewer had proposed this before
	Silent   bool   `json:"silent,omitempty"` // no response came, which is a hold
}

func (m Move) fresh() bool { return m.Stance == propose && !m.Repeat }

func (t *Tension) open() bool { return t.Status == Open }

func (t *Tension) between(marks []Mark) bool {
	return slices.Contains(marks, t.Sides[0]) && slices.Contains(marks, t.Sides[1])
}

// Passages returns what the tension is about: one passage if it holds the other.
func (t *Tension) Passages() []doc.Passage {
	a, b := t.Sides[0].Passage, t.Sides[1].Passage
	switch {
	case a.Start <= b.Start && b.End <= a.End:
		return []doc.Passage{a}
	case b.Start <= a.Start && a.End <= b.End:
		return []doc.Passage{b}
	}
	return []doc.Passage{a, b}
}

// Last returns a reviewer's latest move, or the zero move.
func (t *Tension) Last(reviewer string) Move {
	return t.latest(func(m Move) bool { return m.Reviewer == reviewer })
}

func (t *Tension) latest(match func(Move) bool) Move {
	for _, m := range slices.Backward(t.Moves) {
		if match(m) {
			return m
		}
	}
	return Move{}
}

// opponent returns whom a reviewer is up against, or "" if it has no part in t.
func (t *Tension) opponent(reviewer string) string {
	for i, side := range t.Sides {
		if side.Reviewer == reviewer {
			return t.Sides[1-i].Reviewer
		}
	}
	return ""
}

// calls reports whether a reviewer must respond in a round. Both sides respond
// once, and after that only to a new proposal.
func (t *Tension) calls(reviewer string, round int) bool {
	opponent := t.opponent(reviewer)
	last := t.Last(opponent)
	return t.open() && opponent != "" && (last.Round == 0 || last.fresh() && last.Round == round-1)
}

// settle applies the rules of resolution to the moves of a round.
func (t *Tension) settle(round int) {
	now := func(match func(Move) bool) []Move {
		return slices.DeleteFunc(slices.Clone(t.Moves), func(m Move) bool { return m.Round != round || !match(m) })
	}
	conceded, fresh := now(func(m Move) bool { return m.Stance == concede }), now(Move.fresh)
	switch {
	case len(conceded) == 2:
		t.Status, t.How = Resolved, "Both conceded, so the choice is the writer's."
	case len(conceded) == 1:
		t.resolve(conceded[0])
	case len(fresh) > 0 && round < maxRounds: // the other side has yet to hear it
	case len(fresh) > 0:
		t.Status, t.How = OnTable, fmt.Sprintf("The limit of %d rounds was reached.", maxRounds)
	case len(now(func(m Move) bool { return m.Repeat })) > 0:
		t.Status, t.How = Stalemate, "The positions repeated."
	case slices.ContainsFunc(t.Moves, Move.fresh):
		t.Status, t.How = OnTable, "A compromise was offered and not agreed."
	default:
		t.Status, t.How = Stalemate, "Both held."
	}
}

// resolve ends t on the other side's terms: the last proposal that the conceder
// was shown, else one made in the same round, else the position itself.
func (t *Tension) resolve(concession Move) {
	winner := t.opponent(concession.Reviewer)
	offer := t.latest(func(m Move) bool { return m.Reviewer == winner && m.fresh() && m.Round < concession.Round })
	if offer.Proposal == "" {
		offer = t.Last(winner)
	}
	t.Status, t.Agreed, t.How = Resolved, offer.Proposal, fmt.Sprintf("%s conceded to %s.", concession.Reviewer, winner)
	if t.Agreed != "" {
		t.How = fmt.Sprintf("%s conceded, and it resolves on %s's proposal %s.", concession.Reviewer, winner, t.Agreed)
	}
}

// reception says what became of a proposal in the debate.
func (t *Tension) reception(p *Proposal) string {
	reply := t.latest(func(m Move) bool { return m.Reviewer == p.With && m.Round == p.Round+1 })
	switch {
	case reply.Stance == concede, t.Agreed == p.ID:
		return p.With + " conceded"
	case reply.Round == 0 || reply.Silent:
		return p.With + " did not answer it"
	case reply.Stance == propose:
		return p.With + " countered with " + reply.Proposal
	}
	return p.With + " held against it"
}
