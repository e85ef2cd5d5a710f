package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

// The outcomes of a validation, by the strongest finding that stands.
const (
	Confirmed   = "confirmed"
	Unconfirmed = "unconfirmed"
	Clean       = "clean"
)

// Account is the detail of a validation's result. All of it is counted from the
// answers. A validation that has not finished has no findings.
type Account struct {
	Subject     Subject   `json:"subject"`
	Title       string    `json:"title"`
	Milestone   string    `json:"milestone,omitempty"`
	Range       string    `json:"range,omitempty"` // as typed
	Base        string    `json:"base,omitempty"`
	Head        string    `json:"head,omitempty"`
	Gate        Gate      `json:"gate"`
	Skeptics    int       `json:"skeptics"` // whose answers counted
	Earlier     string    `json:"earlier,omitempty"`
	FirstDomino string    `json:"first_domino,omitempty"`
	Findings    []Finding `json:"findings"`
	Claims      []Claim   `json:"claims,omitempty"`
	Passed      []Passed  `json:"checks_that_passed,omitempty"`
}

// Passed is an attack that one skeptic tried in vain.
type Passed struct {
	Seat     string            `json:"seat"`
	Check    string            `json:"check"`
	Evidence evidence.Verdicts `json:"evidence"`
}

// A Claim is something that a diff was said to do, with the rulings on it.
type Claim struct {
	Claim       string   `json:"claim"`
	Verdict     string   `json:"verdict"` // fails, survives or undecided
	Holds       int      `json:"holds"`
	Refutations []Passed `json:"refutations,omitempty"`
}

const fails = "fails"

// hear takes in all of a counted answer but its findings.
func (a *Account) hear(seat string, reply run.Reply[Attack], claims []string) {
	a.Skeptics++
	for _, c := range reply.Value.Passed {
		a.Passed = append(a.Passed, Passed{seat, c.Check, reply.Evidence.All(c.Evidence)})
	}
	for i, ruling := range reply.Value.Claims {
		if i == len(a.Claims) {
			a.Claims = append(a.Claims, Claim{Claim: claims[i], Verdict: "undecided"})
		}
		c := &a.Claims[i]
		if ruling.Verdict == "holds" {
			c.Holds++
		} else {
			c.Refutations = append(c.Refutations, Passed{seat, ruling.Reasoning, reply.Evidence.All(ruling.Evidence)})
		}
		if len(c.Refutations) >= majority {
			c.Verdict = fails
		} else if c.Holds >= majority {
			c.Verdict = "survives"
		}
	}
}

// rank takes the findings, and orders them: the first domino, which is the most
// nominated and then the earliest, and the rest by severity and votes.
func (a *Account) rank(findings []Finding) {
	slices.SortStableFunc(findings, func(x, y Finding) int {
		return cmp.Or(y.nominations-x.nominations, min(y.Votes, a.Gate.Votes())-min(x.Votes, a.Gate.Votes()), x.Line-y.Line)
	})
	rest := findings
	if len(findings) > 0 && findings[0].nominations > 0 {
		a.FirstDomino, rest = findings[0].ID, findings[1:]
	}
	slices.SortStableFunc(rest, func(x, y Finding) int {
		return cmp.Or(y.Severity.rank()-x.Severity.rank(), y.Votes-x.Votes, x.Line-y.Line)
	})
	a.Findings = findings
}

func (a *Account) where(keep func(Finding) bool) []Finding {
	return slices.DeleteFunc(slices.Clone(a.Findings), func(f Finding) bool { return !keep(f) })
}

// Standing returns the findings that have not been shown to be gone.
func (a *Account) Standing() []Finding { return a.where(Finding.Stands) }

// Confirmed returns the standing findings that passed the gate.
func (a *Account) Confirmed() []Finding {
	return a.where(func(f Finding) bool { return f.Stands() && f.Confirmed })
}

// Unconfirmed returns the other standing findings.
func (a *Account) Unconfirmed() []Finding {
	return a.where(func(f Finding) bool { return f.Stands() && !f.Confirmed })
}

// Tally returns the counts of findings in a few words.
func (a *Account) Tally() string {
	confirmed := a.Confirmed()
	tally := fmt.Sprintf("%d confirmed · %d unconfirmed", len(confirmed), len(a.Unconfirmed()))
	if len(confirmed) > 0 {
		worst := slices.MaxFunc(confirmed, func(x, y Finding) int { return x.Severity.rank() - y.Severity.rank() })
		tally += ", highest severity " + string(worst.Severity)
	}
	return tally
}

// Lines returns the finding as a terminal shows it, under a label of the caller's.
func (f Finding) Lines(label string) []string {
	lines := []string{fmt.Sprintf("%s: %s [%s, %d/%d] %s, %s", label, f.ID, f.Severity, f.Votes, Skeptics, doc.OneLine(f.Step), f.Place())}
	if f.Stands() {
		lines = append(lines, "    "+doc.OneLine(f.Message), "    Evidence: "+strings.Join(f.Evidence.Briefs(), ", "), "    Fix: "+doc.OneLine(f.Fix))
	}
	if f.Recheck != "" {
		lines = append(lines, "    Recheck: "+f.Recheck)
	}
	return lines
}

func (v *review) result(finished bool) *run.Result {
	a := &v.account
	a.Subject, a.Title, a.Milestone, a.Gate = v.Subject, v.Title, v.Milestone, v.Gate
	a.Findings = append([]Finding{}, a.Findings...) // a list in JSON, even if empty
	r := &run.Result{Outcome: run.Inconclusive, Detail: a, Notes: v.notes}
	if d := v.Diff; d != nil {
		a.Range, a.Base, a.Head = d.Range, d.Base, d.Head
		if len(d.Unshown) > 0 {
			r.Notes = append(r.Notes, "Changed, and left out of the diff: "+doc.Clip(strings.Join(d.Unshown, ", "), 600)+".")
		}
	}
	if v.Earlier != nil {
		a.Earlier = v.Earlier.Name
	}
	if !finished {
		a.Claims, a.Passed = nil, nil
		return r
	}
	confirmed, unconfirmed := a.Confirmed(), a.Unconfirmed()
	failed := slices.ContainsFunc(a.Claims, func(c Claim) bool { return c.Verdict == fails })
	r.Outcome, r.Summary = Clean, a.summary()
	r.Reason = fmt.Sprintf("%s, from %s under the %s gate.", a.Tally(), doc.Count(a.Skeptics, "skeptic"), a.Gate)
	r.Blocks = failed && v.FailOn != Never || slices.ContainsFunc(confirmed, func(f Finding) bool { return f.Severity.Reaches(v.FailOn) })
	if len(unconfirmed) > 0 {
		if r.Outcome = Unconfirmed; v.Subject != Implementation {
			r.Next = []run.Step{{Label: "Argue the unconfirmed", Command: []string{run.ProgramArg, "settle", run.ArtifactArg}}}
		}
	}
	if failed {
		r.Reason += " A claim fails."
	}
	if len(confirmed) > 0 || failed {
		r.Outcome = Confirmed
	}
	return r
}

func (a *Account) summary() (lines []string) {
	for _, f := range slices.Concat(a.Confirmed(), a.Unconfirmed(), a.where(func(f Finding) bool { return !f.Stands() })) {
		labels := []string{"Unconfirmed"}
		if f.Confirmed {
			labels[0] = "Confirmed"
		}
		if !f.Stands() {
			labels[0] = "Shown " + string(f.Status)
		} else if a.Earlier != "" {
			labels = append(labels, string(f.Status))
		}
		if f.ID == a.FirstDomino {
			labels = append(labels, "first domino")
		}
		lines = append(lines, f.Lines(strings.Join(labels, ", "))...)
	}
	for _, c := range a.Claims {
		lines = append(lines, fmt.Sprintf("Claim %s: %s", c.Verdict, doc.OneLine(c.Claim)))
		for _, r := range c.Refutations {
			lines = append(lines, fmt.Sprintf("    %s refutes it: %s (%s)", r.Seat, doc.OneLine(r.Check), r.Evidence[0].Brief()))
		}
	}
	return lines
}
