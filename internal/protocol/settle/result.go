package settle

import (
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/protocol/validate"
	"deliberate/internal/run"
)

// Settled is the outcome when no finding is left [Unresolved].
const Settled = "settled"

// A Ruling is what became of a finding. Only agreement upholds or dismisses one.
type Ruling string

// Unresolved is also the outcome of a run that leaves any finding so.
const (
	Upheld     Ruling = "upheld"
	Dismissed  Ruling = "dismissed"
	Unresolved Ruling = "unresolved"
)

// Account is the detail of a settlement's result.
type Account struct {
	Subject    validate.Subject `json:"subject"`
	Title      string           `json:"title"`
	Milestone  string           `json:"milestone,omitempty"`
	Validation string           `json:"validation"`
	Rounds     int              `json:"rounds"`
	Cases      []*Case          `json:"findings"`
}

// A Case is a finding with all that was said about it. If it is upheld, its fix
// is the last that an upholding seat gave.
type Case struct {
	validate.Finding
	Ruling    Ruling     `json:"ruling"`
	Arguments []Argument `json:"arguments,omitempty"`
}

// An Argument is a position whose evidence holds.
type Argument struct {
	Seat     string            `json:"seat"`
	Round    int               `json:"round"`
	Stance   string            `json:"stance"`
	Reason   string            `json:"reason"`
	Fix      string            `json:"fix,omitempty"`
	Evidence evidence.Verdicts `json:"evidence"`
}

// Last returns the last argument of each seat that has spoken.
func (c *Case) Last() []Argument { return c.Arguments[max(0, len(c.Arguments)-2):] }

// With returns the cases that have the given ruling.
func (a *Account) With(ruling Ruling) []*Case {
	return slices.DeleteFunc(slices.Clone(a.Cases), func(c *Case) bool { return c.Ruling != ruling })
}

// Tally returns the counts of rulings in a few words.
func (a *Account) Tally() string {
	return fmt.Sprintf("%d upheld · %d dismissed · %d unresolved", len(a.With(Upheld)), len(a.With(Dismissed)), len(a.With(Unresolved)))
}

func (a *Account) result(in Input, finished bool) *run.Result {
	r := &run.Result{Outcome: run.Inconclusive, Detail: a}
	if in.Stale {
		r.Notes = append(r.Notes, fmt.Sprintf("The %s has changed since it was validated. The findings were argued against it as it is now.", in.Subject))
	}
	if !finished {
		return r
	}
	r.Outcome, r.Reason = Settled, fmt.Sprintf("%s, after %s.", a.Tally(), doc.Count(a.Rounds, "round"))
	if len(a.Cases) == 0 {
		r.Reason = "No finding was left unconfirmed by " + a.Validation + "."
	}
	if len(a.With(Unresolved)) > 0 {
		r.Outcome = string(Unresolved)
	}
	for _, c := range slices.Concat(a.With(Upheld), a.With(Unresolved), a.With(Dismissed)) {
		r.Blocks = r.Blocks || c.Ruling != Dismissed && c.Severity.Reaches(in.FailOn)
		r.Summary = append(r.Summary, c.Lines(strings.ToUpper(string(c.Ruling[:1]))+string(c.Ruling[1:]))...)
		for _, arg := range c.Last() {
			r.Summary = append(r.Summary, fmt.Sprintf("    %s would %s: %s (%s)", arg.Seat, arg.Stance, doc.OneLine(arg.Reason), arg.Evidence[0].Brief()))
		}
	}
	return r
}
