package peers

import (
	"fmt"
	"slices"

	"deliberate/internal/doc"
	"deliberate/internal/run"
)

// The outcomes of a deliberation, which the lead declares.
const (
	Resolved   = "resolved"   // checked evidence supports one answer
	Experiment = "experiment" // a reversible trial would decide
	Unresolved = "unresolved" // the alternatives stand
)

const topology = "The peers sat in separate conversations and addressed each other. The engine delivered each message unchanged, with no model between them. " +
	"That is a relay in fixed turns: degraded from a free conversation, and of lower confidence."

// Account is the detail of a deliberation's result.
type Account struct {
	Asked      string      `json:"asked"` // the question in the user's words
	Artifacts  []string    `json:"artifacts,omitempty"`
	Limit      int         `json:"exchange_limit"`
	Topology   string      `json:"topology"`
	Frame      *Frame      `json:"frame,omitempty"`
	Sides      []*Side     `json:"peers,omitempty"`
	Transcript []Entry     `json:"transcript,omitempty"`
	Claims     []Filed     `json:"claims,omitempty"`
	Gaps       []Gap       `json:"proofs_not_run,omitempty"`
	Counted    int         `json:"exchanges"`
	Stopped    string      `json:"stopped,omitempty"` // the condition that ended the exchanges
	Blocker    string      `json:"blocker,omitempty"` // the id of the decisive proof that is missing
	Resolution *Resolution `json:"resolution,omitempty"`
	Edits      []Proposed  `json:"edits,omitempty"`
}

// A Point is something that a peer said when it was reconciled.
type Point[T any] struct {
	Seat string
	Said T
}

func points[T any](a *Account, of func(*Reconciliation) []T) (all []Point[T]) {
	for _, s := range a.Sides {
		if s.Final != nil {
			for _, said := range of(s.Final) {
				all = append(all, Point[T]{s.Name, said})
			}
		}
	}
	return all
}

// Agreements returns what each peer believes both hold.
func (a *Account) Agreements() []Point[Agreement] {
	return points(a, func(r *Reconciliation) []Agreement { return r.Agreements })
}

// Dissent returns every disagreement that either peer kept, whatever the lead resolved.
func (a *Account) Dissent() []Point[Disagreement] {
	return points(a, func(r *Reconciliation) []Disagreement { return r.Disagreements })
}

// NotRun returns the validation that the peers say is missing, besides the Gaps.
func (a *Account) NotRun() []Point[string] {
	return points(a, func(r *Reconciliation) []string { return r.NotRun })
}

// Strongest returns the claims that the lead gave most weight.
func (a *Account) Strongest() []Filed { return a.ranked(true) }

// Others returns the claims that are not among the strongest.
func (a *Account) Others() []Filed { return a.ranked(false) }

func (a *Account) ranked(strongest bool) []Filed {
	return slices.DeleteFunc(slices.Clone(a.Claims), func(c Filed) bool {
		return strongest != (a.Resolution != nil && slices.Contains(a.Resolution.Strongest, c.ID))
	})
}

// result returns what the run has come to. It has no resolution until it has finished.
func (d *debate) result(finished bool) *run.Result {
	d.Asked, d.Artifacts, d.Limit, d.Topology = d.Question, d.Files, d.Exchanges, topology
	r := &run.Result{Outcome: run.Inconclusive, Detail: &d.Account}
	if !finished {
		d.Resolution, d.Edits = nil, nil
		return r
	}
	r.Outcome, r.Summary = d.Resolution.Outcome, d.summary()
	r.Reason = fmt.Sprintf("The peers stopped after %s, because %s. They kept %s.",
		doc.Count(d.Counted, "exchange"), d.Stopped, doc.Count(len(d.Dissent()), "disagreement"))
	if lost := d.turns - d.Counted; lost > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Not delivered, for failing the checks after repairs: %s.", doc.Count(lost, "message")))
	}
	switch {
	case d.patch != "":
		r.Outputs = []run.Output{{Path: d.Patch, Text: d.patch}}
		r.Notes = append(r.Notes, "The edits are in a patch, which has been neither applied nor tested.")
		r.Next = []run.Step{{Label: "Apply it, from the root of the code", Command: []string{"git", "apply", run.OutputArg}}}
	case d.Patch != "":
		r.Notes = append(r.Notes, "Edits were allowed, but this outcome led to none.")
	}
	return r
}

func (d *debate) summary() (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, doc.OneLine(fmt.Sprintf(format, args...))) }
	add("Question: %s", d.Frame.Question)
	add("Resolution (%s confidence): %s", d.Resolution.Confidence, d.Resolution.Resolution)
	for _, c := range d.Strongest() {
		challenged := ""
		if len(c.ChallengedBy) > 0 {
			challenged = ", challenged"
		}
		add("Evidence %s: %s (%s%s)", c.ID, c.Claim, c.Evidence[0].Brief(), challenged)
	}
	for _, p := range d.Dissent() {
		add("Dissent of %s: %s", p.Seat, p.Said.Point)
	}
	add("Next proof: %s", d.Resolution.NextProof)
	if n := len(d.Gaps) + len(d.NotRun()); n > 0 {
		add("Not run: %s, listed in the record.", doc.Count(n, "check"))
	}
	for _, e := range d.Edits {
		add("Edit of %s by %s: %s", e.File, e.Seat, e.Reason)
	}
	return lines
}
