package prose

import (
	"fmt"
	"slices"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/protocol/prose/persona"
	"deliberate/internal/run"
)

const maxTensions = 4

// A sorting names marks by their ids, so the moderator can put words in no
// reviewer's mouth.
type sorting struct {
	Tensions []struct {
		Title  string   `json:"title" jsonschema_description:"The place in the draft; at most 6 words"`
		Marks  []string `json:"marks" jsonschema_description:"The ids of the two opposed marks"`
		Stakes string   `json:"stakes" jsonschema_description:"What the piece gains and loses either way; at most 35 words"`
	} `json:"tensions"`
	Consensus []struct {
		Issue          string   `json:"issue" jsonschema_description:"At most 15 words"`
		Marks          []string `json:"marks"`
		Recommendation string   `json:"recommendation" jsonschema_description:"At most 25 words"`
	} `json:"consensus"`
}

// A synthesis is the sorting of a panel, which has no later step.
type synthesis struct {
	sorting
	Insights   []string `json:"insights,omitempty" jsonschema_description:"The ids of up to 4 marks"`
	Priorities []string `json:"priorities" jsonschema_description:"Up to 3, of at most 25 words each"`
	question
}

type question struct {
	HardQuestion string `json:"hard_question" jsonschema_description:"At most 60 words"`
}

// A closing is the moderator's last word on a debate.
type closing struct {
	Advice []advice `json:"advice,omitempty"`
	question
}

type advice struct {
	Tension string `json:"tension"`
	Text    string `json:"text" jsonschema_description:"At most 30 words"`
}

const noQuestion = "hard_question is empty"

// sort has the moderator find where the reviewers agree, and where they clash.
func (s *session) sort() error {
	q := run.Question[synthesis]{
		Key: "sort", Seat: persona.Moderator, Kind: "sort",
		Data: map[string]any{"Reviews": s.Reviews, "Debated": s.Debated, "Most": maxTensions},
		Check: func(a synthesis, _ evidence.Verdicts) []string {
			scratch := s.Account
			return scratch.file(a)
		},
	}
	if s.Debated {
		q.Schema = run.SchemaOf[sorting]()
	}
	reply, err := run.Insist(s.run, q)
	if err != nil {
		return err
	}
	s.file(reply.Value)
	s.run.Say("The reviews hold %s and %s.", doc.Count(len(s.Tensions), "tension"), doc.Count(len(s.Consensus), "consensus finding"))
	return nil
}

// file enters the moderator's sorting in the account, and returns the rules that it breaks.
func (a *Account) file(answer synthesis) (problems []string) {
	refuse := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	lookUp := func(ids []string) (marks []Mark, reviewers []string) {
		for _, id := range ids {
			if m, ok := a.mark(id); ok {
				marks, reviewers = append(marks, m), append(reviewers, m.Reviewer)
			} else {
				refuse("no mark has the id %q", id)
			}
		}
		slices.Sort(reviewers)
		return marks, slices.Compact(reviewers)
	}
	if answer.Tensions == nil || len(answer.Tensions) > maxTensions {
		refuse("tensions must list at most %d; give an empty list if there is none", maxTensions)
	}
	for i, t := range answer.Tensions {
		marks, reviewers := lookUp(t.Marks)
		switch {
		case len(marks) != 2 || len(reviewers) != 2 || blank(t.Title) || blank(t.Stakes):
			refuse("tension %d needs a title, stakes, and exactly two marks by two reviewers", i+1)
		case slices.ContainsFunc(a.Tensions, func(t *Tension) bool { return t.between(marks) }):
			refuse("tension %d repeats an earlier one", i+1)
		default:
			a.Tensions = append(a.Tensions, &Tension{ID: fmt.Sprintf("T%d", i+1), Title: t.Title, Stakes: t.Stakes, Sides: [2]Mark(marks), Status: Open})
		}
	}
	for i, f := range answer.Consensus {
		_, reviewers := lookUp(f.Marks)
		if len(reviewers) < 2 || blank(f.Issue) || blank(f.Recommendation) {
			refuse("consensus %d needs an issue, a recommendation, and marks by at least two reviewers", i+1)
		}
		a.Consensus = append(a.Consensus, Finding{f.Issue, reviewers, f.Marks, f.Recommendation})
	}
	if !a.Debated {
		a.Insights, _ = lookUp(answer.Insights)
		a.Priorities, a.HardQuestion = answer.Priorities, answer.HardQuestion
		if blank(a.HardQuestion) {
			refuse(noQuestion)
		}
	}
	return problems
}

// synthesize has the moderator word what follows from the debate. How each
// tension ended is settled already, and nothing in the answer can change it.
func (s *session) synthesize() error {
	data := map[string]any{"Tensions": s.Tensions, "Proposals": s.Proposals}
	if s.in.From != nil { // this moderator did not sort the reviews
		data["Reviews"] = s.Reviews
	}
	reply, err := run.Insist(s.run, run.Question[closing]{Key: "synthesis", Seat: persona.Moderator, Kind: "synthesis", Data: data, Check: s.checkClosing})
	if err != nil {
		return err
	}
	for _, t := range s.Tensions {
		t.Advice = reply.Value.on(t.ID)
	}
	s.HardQuestion = reply.Value.HardQuestion
	return nil
}

func (s *session) checkClosing(c closing, _ evidence.Verdicts) (problems []string) {
	for _, t := range s.Tensions {
		if blank(c.on(t.ID)) {
			problems = append(problems, "advice has nothing on "+t.ID)
		}
	}
	if blank(c.HardQuestion) {
		problems = append(problems, noQuestion)
	}
	return problems
}

func (c closing) on(tension string) string {
	if i := slices.IndexFunc(c.Advice, func(a advice) bool { return a.Tension == tension }); i >= 0 {
		return c.Advice[i].Text
	}
	return ""
}
