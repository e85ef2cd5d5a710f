package consensus

import (
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
)

// A Finding is a fault under an id that it keeps for the whole run. Only the
// reviewer who raised it can close it.
type Finding struct {
	ID         string            `json:"id"`
	Seat       string            `json:"seat"`
	Severity   string            `json:"severity"`
	Where      string            `json:"where"`
	Problem    string            `json:"problem"`
	Suggestion string            `json:"suggestion"`
	Evidence   evidence.Verdicts `json:"evidence,omitempty"`
	Open       bool              `json:"open"`
	// Still is why the reviewer last kept it open, and Response the planner's answer since.
	Still    string    `json:"still,omitempty"`
	Response *Response `json:"response,omitempty"`
}

func (t *table) raise(seat string, f Fault, checked evidence.Verdicts) {
	earlier := t.findings(func(f *Finding) bool { return f.Seat == seat })
	t.Findings = append(t.Findings, &Finding{
		ID: fmt.Sprint(strings.ToUpper(seat[:1]), len(earlier)+1), Seat: seat, Open: true,
		Severity: f.Severity, Where: f.Where, Problem: f.Problem, Suggestion: f.Suggestion, Evidence: verdictsOn(f.Evidence, checked),
	})
}

// findings returns those that keep accepts, the worst first.
func (a *Account) findings(keep func(*Finding) bool) []*Finding {
	kept := slices.DeleteFunc(slices.Clone(a.Findings), func(f *Finding) bool { return !keep(f) })
	slices.SortStableFunc(kept, func(x, y *Finding) int {
		return slices.Index(severities, x.Severity) - slices.Index(severities, y.Severity)
	})
	return kept
}

func (a *Account) openOf(seat string) []*Finding {
	return a.findings(func(f *Finding) bool { return f.Open && f.Seat == seat })
}

// Unresolved returns the findings that are still open.
func (a *Account) Unresolved() []*Finding { return a.findings(func(f *Finding) bool { return f.Open }) }

// Resolved returns the findings that their reviewers have closed.
func (a *Account) Resolved() []*Finding { return a.findings(func(f *Finding) bool { return !f.Open }) }

func find(findings []*Finding, id string) *Finding {
	if i := slices.IndexFunc(findings, func(f *Finding) bool { return f.ID == id }); i >= 0 {
		return findings[i]
	}
	return nil
}

// checkCovers requires that ids, which an answer gives in field, are exactly those of due.
func checkCovers(field string, ids []string, due []*Finding) (problems []string) {
	for i, id := range ids {
		if find(due, id) == nil {
			problems = append(problems, fmt.Sprintf("%s names %q, which is not a finding that you were asked about", field, id))
		} else if slices.Contains(ids[:i], id) {
			problems = append(problems, fmt.Sprintf("%s names %s twice", field, id))
		}
	}
	for _, f := range due {
		if !slices.Contains(ids, f.ID) {
			problems = append(problems, fmt.Sprintf("%s has no entry for %s", field, f.ID))
		}
	}
	return problems
}

// line returns the finding as one line of plain text.
func (f *Finding) line() string {
	line := fmt.Sprintf("%s (%s) %s: %s", f.ID, f.Severity, f.Where, f.Problem)
	if len(f.Evidence) > 0 {
		line += " (" + f.Evidence[0].Brief() + ")"
	}
	if f.Still != "" {
		line += " Still open: " + f.Still
	}
	return doc.Visible(doc.OneLine(line))
}
