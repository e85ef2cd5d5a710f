package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/run"
)

// terms says what a proposal would do, on one line.
func (p *Proposal) terms() string {
	switch {
	case p.Passage == nil:
		return "advice: " + doc.OneLine(p.Advice)
	case p.Wording == "":
		return "cut «" + doc.OneLine(p.Passage.Text) + "»"
	}
	return "«" + doc.OneLine(p.Passage.Text) + "» → «" + doc.OneLine(p.Wording) + "»"
}

func (p *Proposal) change() run.Change {
	c := run.Change{
		Edit: doc.Edit{ID: p.ID}, Seat: p.By, Fate: run.Proposed, Summary: p.terms(),
		Target: fmt.Sprintf("%s (%s, by %s; %s)", p.Title, p.Tension, p.By, p.Answer),
		Reason: p.Satisfies + " Trade-off: " + p.Tradeoff,
	}
	if p.Passage != nil {
		c.Before, c.After = p.Passage.Text, p.Wording
	}
	return c
}

// write makes the proposal's edit. A cut also takes the smaller of the gaps
// around it, and so leaves no double space or empty paragraph.
func (p *Proposal) write(draft doc.Proposal) (doc.Proposal, doc.Edit, error) {
	before := p.Passage.Text
	if left, right, found := strings.Cut(doc.LF(draft.Text()), before); found && p.Wording == "" {
		ahead := left[len(strings.TrimRight(left, " \n")):]
		behind := right[:len(right)-len(strings.TrimLeft(right, " \n"))]
		switch {
		case behind == right: // it ends the text
			before = ahead + before
		case left == "", ahead != "" && strings.Count(behind, "\n") <= strings.Count(ahead, "\n"):
			before += behind
		case behind != "":
			before = ahead + before
		}
	}
	return draft.Replace(p.ID, before, p.Wording)
}

// take enters in result the proposals, and the draft with those that the writer
// has accepted. Until the writer has decided on one there is no text to write.
func (s *session) take(result *run.Result) error {
	beaten, err := s.rivals()
	if err != nil {
		return err
	}
	draft := doc.Propose(s.in.Draft)
	for _, p := range s.Proposals {
		c, d := p.change(), s.run.Decision(p.ID)
		switch {
		case d.Option == "":
		case d.Option == run.Reject:
			c.Fate, c.Because = run.Vetoed, cmp.Or(d.Because, "no reason given")
			p.Decision = "rejected: " + c.Because
		case p.Passage == nil:
			c.Because = "accepted as advice; it has no wording, so the writing is yours"
		case beaten[p.ID] != "":
			c.Because = fmt.Sprintf("passed over for %[1]s, which overlaps it; reject %[1]s to take this one", beaten[p.ID])
		default:
			if next, edit, err := p.write(draft); err != nil {
				c.Because, result.Blocks = "not written: with the other accepted proposals, its passage no longer stands exactly once", true
			} else {
				draft, c.Edit, c.Fate, p.Decision = next, edit, run.Standing, "accepted"
			}
		}
		if d.Option != "" {
			result.Text, p.Decision = draft.Text(), cmp.Or(p.Decision, c.Because)
		}
		result.Changes = append(result.Changes, c)
	}
	return nil
}

// rivals has the writer choose wherever two accepted proposals overlap, and
// returns for each loser the proposal that it lost to.
func (s *session) rivals() (map[string]string, error) {
	accepted := slices.DeleteFunc(slices.Clone(s.Proposals), func(p *Proposal) bool {
		return p.Passage == nil || s.run.Decision(p.ID).Option != run.Accept
	})
	beaten := map[string]string{}
	for i, p := range accepted {
		for _, q := range accepted[i+1:] {
			if !p.Passage.Overlaps(*q.Passage) || beaten[p.ID]+beaten[q.ID] != "" {
				continue
			}
			choice := run.Choice{
				ID: p.ID + "-" + q.ID, Question: "These rewrite the same words. Which do you want?",
				Details: []string{p.ID + ": " + p.terms(), q.ID + ": " + q.terms()}, Options: []string{p.ID, q.ID},
				About: map[string]string{p.ID: p.terms(), q.ID: q.terms()},
			}
			if err := s.run.Decide(choice); err != nil {
				return nil, err
			}
			if s.run.Decision(choice.ID).Option == p.ID {
				beaten[q.ID] = p.ID
			} else {
				beaten[p.ID] = q.ID
			}
		}
	}
	return beaten, nil
}
