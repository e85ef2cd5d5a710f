package consensus

import (
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

// A Review is one verdict on one version of the plan.
type Review struct {
	Iteration   int          `json:"iteration"`
	Seat        string       `json:"seat"`
	Verdict     string       `json:"verdict"`
	Summary     string       `json:"summary"`
	Alternative *Alternative `json:"alternative,omitempty"`
}

// A docket is what is new to a reviewer.
type docket struct {
	Iteration, Iterations int
	Deliberate            bool
	// A first review gets Plan. A later one gets Diff, which may be empty.
	Plan, Diff string
	ADR        *ADR
	Facts      []run.Fact
	Open       []*Finding // its own
	// The critic is shown these of the architect's, unless it is blind.
	Assessment *Review
	Concerns   []*Finding
}

func (t *table) docket(seat string) docket {
	seen := t.seen[seat]
	d := docket{Iteration: t.Iterations, Iterations: maxIterations, Deliberate: t.Deliberate, Facts: t.Facts[seen.facts:], Open: t.openOf(seat)}
	if seen.plan == "" {
		d.Plan = t.plan
	} else {
		d.Diff = doc.Diff("plan", seen.plan, t.plan)
	}
	if seen.adr != t.ADR {
		d.ADR = &t.ADR
	}
	if seat == Critic && !t.BlindCritic {
		d.Assessment, d.Concerns = &t.Reviews[len(t.Reviews)-1], t.openOf(Architect)
	}
	return d
}

func (t *table) askArchitect() (approved bool, err error) {
	reply, err := run.Insist(t.run, run.Question[Assessment]{
		Key: t.key(Architect), Seat: Architect, Kind: "assess", Data: t.docket(Architect),
		Check: func(a Assessment, _ evidence.Verdicts) []string {
			return t.checkReview(Architect, a.Verdict, a.Remarks)
		},
	})
	if err != nil {
		return false, err
	}
	return t.hear(Review{Seat: Architect, Verdict: reply.Value.Verdict}, reply.Value.Remarks, reply.Evidence), nil
}

func (t *table) askCritic() (approved bool, err error) {
	reply, err := run.Insist(t.run, run.Question[Critique]{
		Key: t.key(Critic), Seat: Critic, Kind: "critique", Data: t.docket(Critic),
		Check: func(c Critique, _ evidence.Verdicts) []string {
			problems := t.checkReview(Critic, c.Verdict, c.Remarks)
			if a := c.Alternative; blank(a.Name, a.Description, a.Tradeoffs) {
				problems = append(problems, "no verdict counts without an alternative: give the name, description and tradeoffs of a different way to do the task")
			}
			return problems
		},
	})
	if err != nil {
		return false, err
	}
	c := reply.Value
	restated := func(a Alternative) bool { return strings.EqualFold(a.Name, c.Alternative.Name) }
	t.Alternatives = append(slices.DeleteFunc(t.Alternatives, restated), c.Alternative)
	return t.hear(Review{Seat: Critic, Verdict: c.Verdict, Alternative: &c.Alternative}, c.Remarks, reply.Evidence), nil
}

// checkReview holds a verdict to the findings that its author leaves open.
func (t *table) checkReview(seat, verdict string, r Remarks) (problems []string) {
	var ruled, left []string // left holds the severities of what stays open
	due := t.openOf(seat)
	for _, ruling := range r.Rulings {
		ruled = append(ruled, ruling.Finding)
		switch f := find(due, ruling.Finding); {
		case f == nil || ruling.Status == resolved:
		case ruling.Status != open || blank(ruling.Note):
			problems = append(problems, fmt.Sprintf("the ruling on %s must be resolved, or open with a note", f.ID))
		default:
			left = append(left, f.Severity)
		}
	}
	for i, f := range r.Findings {
		if left = append(left, f.Severity); !slices.Contains(severities, f.Severity) || blank(f.Where, f.Problem, f.Suggestion) {
			problems = append(problems, fmt.Sprintf("finding %d needs where, problem, suggestion, and one of the severities %s", i+1, strings.Join(severities, ", ")))
		}
	}
	grave := slices.ContainsFunc(left, func(s string) bool { return slices.Contains(severities[:2], s) })
	switch rank := slices.Index(verdicts[seat], verdict); {
	case rank < 0:
		problems = append(problems, "verdict must be one of "+strings.Join(verdicts[seat], ", "))
	case rank == 0 && grave:
		problems = append(problems, "you cannot approve while a critical or high finding of yours is open")
	case rank > 0 && len(left) == 0:
		problems = append(problems, fmt.Sprintf("the verdict %s needs an open finding, or the planner has nothing to mend", verdict))
	}
	if blank(r.Summary) {
		problems = append(problems, "summary is empty; say what you checked")
	}
	return append(problems, checkCovers("rulings", ruled, due)...)
}

// hear takes a review that has passed its checks, and reports whether it approves.
func (t *table) hear(review Review, r Remarks, checked evidence.Verdicts) bool {
	review.Iteration, review.Summary = t.Iterations, r.Summary
	t.Reviews = append(t.Reviews, review)
	t.seen[review.Seat] = version{t.plan, t.ADR, len(t.Facts)}
	for _, ruling := range r.Rulings {
		f := find(t.Findings, ruling.Finding)
		if f.Open = ruling.Status == open; f.Open {
			f.Still, f.Response = ruling.Note, nil
		}
	}
	for _, f := range r.Findings {
		t.raise(review.Seat, f, checked)
	}
	t.run.Say("Iteration %d: the %s says %s, with %s.", t.Iterations, review.Seat, review.Verdict, doc.Count(len(t.openOf(review.Seat)), "open finding"))
	approves := review.Verdict == verdicts[review.Seat][0]
	t.run.Vote(review.Seat, run.Vote{Words: fmt.Sprintf("%s on draft %d", review.Verdict, t.Iterations), Agrees: approves})
	return approves
}
