package validate

import (
	"cmp"
	"slices"
	"strings"

	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

// A Finding is one fault, with the votes for it. Its words are those of one
// skeptic, unchanged.
type Finding struct {
	ID        string   `json:"id"` // kept from one validation to the next
	Severity  Severity `json:"severity"`
	Status    Status   `json:"status"`
	Confirmed bool     `json:"confirmed"` // it has the votes that the gate asks for
	Votes     int      `json:"votes"`
	Message   string   `json:"message"`
	// File is relative to the code's root. Line is 0 if the fault is something
	// missing, or its place is no longer known.
	File           string            `json:"file"`
	Line           int               `json:"line"`
	Step           string            `json:"step"`
	Category       string            `json:"category"`
	Clause         string            `json:"clause,omitempty"` // the words at File and Line
	Interpretation string            `json:"interpretation,omitempty"`
	Fix            string            `json:"fix"`
	Confidence     Severity          `json:"confidence"`
	Evidence       evidence.Verdicts `json:"evidence"`
	Voters         []Vote            `json:"voters"`
	// Recheck is set if no skeptic raised it this time. The votes are then the
	// earlier ones, and this says what the skeptics found when they were shown it.
	Recheck string `json:"recheck,omitempty"`

	nominations int // as the first domino
}

// A Vote is one skeptic's own name and rating for a finding.
type Vote struct {
	Seat     string   `json:"seat"`
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
}

// A Status relates a finding to the last validation.
type Status string

// In a first validation every finding is New.
const (
	New        Status = "new"
	Open       Status = "open"       // raised again, or shown to be still there
	Unverified Status = "unverified" // not raised again, and not shown to be gone
	Fixed      Status = "fixed"
	Refuted    Status = "refuted" // shown never to have been a fault
)

// Stands reports whether the finding has not been shown to be gone.
func (f Finding) Stands() bool { return f.Status != Fixed && f.Status != Refuted }

// Place returns the file, with the line if there is one.
func (f Finding) Place() string {
	return evidence.Verdict{Path: f.File, Line: f.Line}.Place()
}

func (f Finding) report() report {
	return report{Charge: Charge{ID: f.ID, Step: f.Step, Category: f.Category, Failure: f.Message, Fix: f.Fix}, seat: earlier, cited: f.Evidence}
}

// tally counts the votes for each fault, and sets apart the earlier findings
// that nobody raised again.
func (v *review) tally(faults []fault) (findings, unrepeated []Finding) {
	taken := map[string]bool{}
	for _, r := range v.reports {
		taken[r.ID] = taken[r.ID] || r.seat == earlier
	}
	for _, reports := range faults {
		at := slices.IndexFunc(reports, func(r report) bool { return r.seat == earlier })
		if at < 0 {
			f := v.count(reports)
			for n, id := 2, f.ID; taken[f.ID]; n++ {
				f.ID = run.Numbered(id, n)
			}
			taken[f.ID], findings = true, append(findings, f)
			continue
		}
		old := v.Earlier.Findings[slices.IndexFunc(v.Earlier.Findings, func(f Finding) bool { return f.ID == reports[at].ID })]
		if old.Confirmed = old.Votes >= v.Gate.Votes(); len(reports) == 1 {
			unrepeated = append(unrepeated, old)
			continue
		}
		// A confirmed fault that is still there is not cleared by a thinner vote.
		f := v.count(slices.Delete(reports, at, at+1))
		if f.ID, f.Status = old.ID, Open; old.Confirmed && !f.Confirmed {
			f.Confirmed, f.Votes, f.Voters, f.Severity = true, old.Votes, old.Voters, old.Severity
		}
		findings = append(findings, f)
	}
	return findings, unrepeated
}

// count makes one finding of the reports on a fault, in the words of the surest.
func (v *review) count(reports fault) Finding {
	votes := slices.DeleteFunc(slices.Clone(reports), func(r report) bool { return !r.vote })
	if len(votes) > 0 {
		reports = votes
	}
	lead := slices.MaxFunc(reports, func(a, b report) int {
		return cmp.Or(a.Confidence.rank()-b.Confidence.rank(), len(a.cited)-len(b.cited))
	})
	f := Finding{
		ID: lead.ID, Status: New, Votes: len(votes), Confirmed: len(votes) >= v.Gate.Votes(),
		Message: lead.Failure, Step: lead.Step, Category: lead.Category, Interpretation: lead.Interpretation, Fix: lead.Fix,
	}
	var severities, confidences []Severity
	for _, r := range reports {
		severities, confidences = append(severities, r.Severity), append(confidences, r.Confidence)
	}
	for _, r := range votes {
		if f.Voters = append(f.Voters, Vote{r.seat, r.ID, r.Severity}); r.domino {
			f.nominations++
		}
	}
	f.Severity, f.Confidence = mode(severities), mode(confidences)
	v.locate(&f, lead.cited)
	return f
}

// locate gives f its evidence, and takes its place from the first quote of the
// thing under attack. Code that is missing is placed in the plan that asks for it.
func (in Input) locate(f *Finding, cited evidence.Verdicts) {
	fitness := func(v evidence.Verdict) (n int) {
		if (v.Path == in.Name) != (in.Subject == Implementation) {
			n = 2
		}
		switch {
		case v.Line == 0:
			return n
		case in.Subject == Implementation:
			return n + 3
		}
		return n + 1
	}
	at := slices.MaxFunc(cited, func(a, b evidence.Verdict) int { return fitness(a) - fitness(b) })
	f.Evidence, f.File, f.Line, f.Clause = cited, at.Path, at.Line, strings.TrimSpace(at.Quote)
}
