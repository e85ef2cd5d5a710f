package consensus

import (
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

func (t *table) key(seat string) string { return fmt.Sprintf("i%d/%s", t.Iterations, seat) }

func (t *table) draft() error {
	reply, err := run.Insist(t.run, run.Question[Draft]{
		Key: t.key(Planner), Seat: Planner, Kind: "draft", Data: struct{ Deliberate bool }{t.Deliberate},
		Check: func(d Draft, _ evidence.Verdicts) []string {
			problems := slices.Concat(checkForm(d.Plan, t.Deliberate), d.ADR.check(), checkClaims(d.Facts))
			if len(d.Facts) == 0 && !t.Greenfield {
				problems = append(problems, "facts is empty; read the code, and cite what the plan depends on")
			}
			return problems
		},
	})
	if err != nil {
		return err
	}
	t.plan, t.ADR = strings.TrimSpace(doc.LF(reply.Value.Plan))+"\n", reply.Value.ADR
	t.file(reply.Value.Facts, reply.Evidence)
	t.run.Say("Iteration 1: the planner drafts %s.", doc.Count(len(items(t.plan, "tasks")), "task"))
	return nil
}

// revise sends the plan back with the findings that the planner has yet to answer.
func (t *table) revise() error {
	due := t.findings(func(f *Finding) bool { return f.Open && f.Response == nil })
	reply, err := run.Insist(t.run, run.Question[Revision]{
		Key: t.key(Planner), Seat: Planner, Kind: "revise",
		Data: struct {
			Iteration, Iterations int
			Reviews               []Review
			Findings              []*Finding
		}{t.Iterations, maxIterations, t.Reviews[t.relayed:], due},
		Check: func(r Revision, _ evidence.Verdicts) []string { return t.checkRevision(r, due) },
	})
	if err != nil {
		return err
	}
	r := reply.Value
	t.plan, _ = edit(t.plan, r.Edits)
	t.relayed = len(t.Reviews)
	t.file(r.Facts, reply.Evidence)
	if r.ADR != nil {
		t.ADR = *r.ADR
	}
	for _, response := range r.Responses {
		find(due, response.Finding).Response = &response
	}
	t.run.Say("Iteration %d: the planner answers %s with %s.", t.Iterations, doc.Count(len(due), "finding"), doc.Count(len(r.Edits), "edit"))
	return nil
}

func (t *table) checkRevision(r Revision, due []*Finding) []string {
	plan, problems := edit(t.plan, r.Edits)
	if len(problems) == 0 {
		problems = checkForm(plan, t.Deliberate)
	}
	unchanged := len(r.Edits) == 0 && (r.ADR == nil || *r.ADR == t.ADR)
	if r.ADR != nil {
		problems = append(problems, r.ADR.check()...)
	}
	var answered []string
	for _, response := range r.Responses {
		answered = append(answered, response.Finding)
		switch {
		case response.Action != fixed && response.Action != declined:
			problems = append(problems, fmt.Sprintf("the action for %s must be fixed or declined", response.Finding))
		case blank(response.Note):
			problems = append(problems, fmt.Sprintf("the response to %s has no note", response.Finding))
		case response.Action == fixed && unchanged:
			problems = append(problems, fmt.Sprintf("%s is called fixed, but nothing was edited", response.Finding))
		}
	}
	return slices.Concat(problems, checkCovers("responses", answered, due), checkClaims(r.Facts))
}

// edit applies edits in order, and says what is wrong with those that do not fit.
func edit(plan string, edits []Edit) (_ string, problems []string) {
	p := doc.Propose(plan)
	for i, e := range edits {
		id := fmt.Sprint("edit ", i+1)
		var err error
		if p, _, err = p.Replace(id, e.Before, e.After); err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", id, err))
		}
	}
	return p.Text(), problems
}

func (a ADR) check() []string {
	if blank(a.Decision, a.Context, a.Consequences) {
		return []string{"the adr needs a decision, a context and consequences"}
	}
	return nil
}

func checkClaims(claims []Claim) (problems []string) {
	for i, c := range claims {
		if blank(c.Fact) || len(c.Evidence) == 0 {
			problems = append(problems, fmt.Sprintf("fact %d needs both a statement and evidence", i+1))
		}
	}
	return problems
}

func (t *table) file(claims []Claim, checked evidence.Verdicts) {
	for _, c := range claims {
		t.Facts = append(t.Facts, run.Fact{ID: fmt.Sprint("F", len(t.Facts)+1), Seat: Planner, Claim: c.Fact, Evidence: verdictsOn(c.Evidence, checked)})
	}
}

func verdictsOn(citations []evidence.Citation, checked evidence.Verdicts) (own evidence.Verdicts) {
	for _, c := range citations {
		own = append(own, checked.Of(c))
	}
	return own
}

// blank reports whether any of texts says nothing.
func blank(texts ...string) bool {
	return slices.ContainsFunc(texts, func(s string) bool { return strings.TrimSpace(s) == "" })
}
