package validate

import (
	"fmt"
	"slices"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

// A report is a sound charge, with who brought it.
type report struct {
	Charge
	seat   string // or earlier
	cited  evidence.Verdicts
	vote   bool
	domino bool
}

// earlier stands in for the seat of a finding that the last validation left.
const earlier = ""

// A fault is the reports that say one thing. No two are from one seat.
type fault []report

func (f fault) canJoin(g fault) bool {
	return !f.some(g, func(a, b report) bool { return a.seat == b.seat })
}

func (f fault) some(g fault, test func(a, b report) bool) bool {
	return slices.ContainsFunc(f, func(a report) bool {
		return slices.ContainsFunc(g, func(b report) bool { return test(a, b) })
	})
}

// Matches is the clerk's answer.
type Matches struct {
	Same []string `json:"same" jsonschema_description:"The pairs that describe one fault, such as P2, the surest first. An empty list if none does."`
}

// A docket is what the clerk is shown.
type docket struct {
	Findings []entry
	Pairs    []pair
}

type entry struct {
	N                  int
	Step, Failure, Fix string
	Places             []string
}

type pair struct {
	ID   string
	A, B int // the numbers of two entries
}

// merge groups the reports by fault. Code joins those that are surely the same,
// and keeps apart those with nothing in common. The clerk gets the rest.
func (v *review) merge() ([]fault, error) {
	if v.Earlier != nil {
		for _, f := range v.Earlier.Findings {
			v.reports = append(v.reports, f.report())
		}
	}
	var faults []fault
	for _, r := range v.reports {
		i := slices.IndexFunc(faults, func(f fault) bool { return f.canJoin(fault{r}) && f.some(fault{r}, v.surelySame) })
		if i < 0 {
			i, faults = len(faults), append(faults, nil)
		}
		faults[i] = append(faults[i], r)
	}
	d := v.doubts(faults)
	if len(d.Pairs) == 0 {
		return faults, nil
	}
	reply, err := run.Insist(v.run, run.Question[Matches]{Key: "match", Seat: v.Seats.Clerk, Kind: "match", Data: d, Check: d.check})
	if err != nil {
		return nil, err
	}
	v.run.Say("%s: %d of %s describe one fault", v.Seats.Clerk, len(reply.Value.Same), doc.Count(len(d.Pairs), "doubtful pair"))
	home := make([]int, len(faults)) // where each fault's reports are now
	for i := range home {
		home[i] = i
	}
	for _, id := range reply.Value.Same {
		p := d.Pairs[d.index(id)]
		to, from := min(home[p.A-1], home[p.B-1]), max(home[p.A-1], home[p.B-1])
		if !faults[to].canJoin(faults[from]) {
			continue
		}
		faults[to], faults[from] = append(faults[to], faults[from]...), nil
		for i := range home {
			if home[i] == from {
				home[i] = to
			}
		}
	}
	return slices.DeleteFunc(faults, func(f fault) bool { return f == nil }), nil
}

func (v *review) doubts(faults []fault) (d docket) {
	for i, f := range faults {
		for j, g := range faults[i+1:] {
			if f.canJoin(g) && f.some(g, v.related) {
				d.Pairs = append(d.Pairs, pair{fmt.Sprintf("P%d", len(d.Pairs)+1), i + 1, i + j + 2})
			}
		}
		if slices.ContainsFunc(d.Pairs, func(p pair) bool { return p.A == i+1 || p.B == i+1 }) {
			d.Findings = append(d.Findings, entry{i + 1, f[0].Step, f[0].Failure, f[0].Fix, f[0].cited.Briefs()})
		}
	}
	return d
}

func (d docket) index(id string) int {
	return slices.IndexFunc(d.Pairs, func(p pair) bool { return p.ID == id })
}

func (d docket) check(m Matches, _ evidence.Verdicts) (problems []string) {
	if m.Same == nil {
		return []string{"same is missing; give an empty list if no pair describes one fault"}
	}
	for _, id := range m.Same {
		if d.index(id) < 0 {
			problems = append(problems, fmt.Sprintf("same: there is no pair %q", id))
		}
	}
	return problems
}
