package prose

import (
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/run"
)

// unfinished returns the result as far as it has come, which is no verdict.
func (s *session) unfinished() *run.Result {
	result := &run.Result{Outcome: run.Inconclusive, Notes: slices.Concat(s.in.Notes, s.Gaps), Detail: &s.Account}
	if s.Proposed != nil {
		result.Outcome, result.Reason = "proposed", "Nothing has been spent."
	}
	return result
}

func (s *session) finish() (*run.Result, error) {
	result := s.unfinished()
	switch {
	case len(s.Tensions) == 0:
		result.Outcome, result.Reason = "aligned", "No significant tensions—reviewers largely aligned."
	case s.Debated:
		result.Outcome = "debated"
		result.Reason = fmt.Sprintf("%s in %s: %d resolved, %d in stalemate, %d with a proposal on the table.",
			doc.Count(len(s.Tensions), "tension"), doc.Count(s.Rounds, "round"), len(s.Ended(Resolved)), len(s.Ended(Stalemate)), len(s.Ended(OnTable)))
	default:
		result.Outcome = "synthesized"
		result.Reason = fmt.Sprintf("%s, and %s for you to decide.", doc.Count(len(s.Consensus), "consensus finding"), doc.Count(len(s.Tensions), "tension"))
		result.Next = []run.Step{{Label: "Have them argued (--tensions chooses some)", Command: []string{run.ProgramArg, "debate", "--from", run.RunArg}}}
	}
	for _, t := range s.Tensions {
		for _, p := range s.Proposals {
			if p.Tension == t.ID {
				p.Answer = t.reception(p)
			}
		}
	}
	if err := s.take(result); err != nil {
		result.Reason = "Two proposals that you accepted overlap."
		return result, err
	}
	if i := slices.IndexFunc(s.Proposals, func(p *Proposal) bool { return p.Passage != nil && p.Decision == "" }); i >= 0 {
		result.Next = []run.Step{{Label: "Take a proposal", Command: []string{run.ProgramArg, "decide", run.RunArg, "--accept", s.Proposals[i].ID}}}
	}
	result.Summary = s.summary()
	return result, nil
}

// summary is the synthesis as it is shown on screen.
func (a Account) summary() (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, t := range a.Tensions {
		add("%s %s (line %d): %s", t.ID, t.Title, t.Sides[0].Passage.Line, strings.ToUpper(string(t.Status)))
		if a.Debated {
			add("    %s %s", t.How, t.Advice)
		}
		if t.Status == Open || t.Status == Stalemate {
			for _, side := range t.Sides {
				add("    %s: %s", side.Reviewer, t.Position(side))
			}
		}
		add("")
	}
	for _, f := range a.Consensus {
		add("Consensus (%s): %s → %s", strings.Join(f.FlaggedBy, ", "), f.Issue, f.Recommendation)
	}
	for i, p := range a.Priorities {
		add("Priority %d: %s", i+1, p)
	}
	if len(a.Consensus)+len(a.Priorities) > 0 {
		add("")
	}
	add("The hard question: %s", a.HardQuestion)
	return lines
}

// Position returns the last words that a side spoke on the tension.
func (t *Tension) Position(side Mark) string {
	if m := t.latest(func(m Move) bool { return m.Reviewer == side.Reviewer && !m.Silent }); m.Round > 0 {
		return m.Reason
	}
	return side.Comment
}

// Exchange lists the moves of a round.
func (t *Tension) Exchange(round int) string {
	var moves []string
	for _, m := range t.Moves {
		if m.Round == round {
			moves = append(moves, m.Reviewer+" "+m.Label())
		}
	}
	return strings.Join(moves, ", ")
}

// Label names a move in a word or three.
func (m Move) Label() string {
	switch {
	case m.Silent:
		return "HOLD (no response)"
	case m.Repeat:
		return "PROPOSE " + m.Proposal + " again"
	}
	return strings.TrimSpace(strings.ToUpper(m.Stance) + " " + m.Proposal)
}
