package revise

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/run"
)

// The outcomes of a revision.
const (
	Central    = "central"
	Converged  = "converged"
	Arbitrated = "arbitrated"
	Escalated  = "escalated"
)

// Account is the detail of a revision's result. All of it is counted from the
// answers, and none is a seat's summary.
type Account struct {
	Noun      string     `json:"as"` // plan or spec
	Title     string     `json:"title"`
	Milestone string     `json:"milestone,omitempty"`
	Why       string     `json:"why"`
	Rounds    int        `json:"rounds"`
	Version   int        `json:"version"`
	Panel     []Member   `json:"panel"`
	Tradeoffs []Decided  `json:"tradeoffs,omitempty"`
	Applied   []Applied  `json:"-"` // the result's changes say as much
	Disputes  []Dispute  `json:"disputes,omitempty"`
	Struck    []Struck   `json:"struck,omitempty"`
	Log       []Step     `json:"log,omitempty"`
	Bases     []Accepted `json:"bases,omitempty"`
}

// A Member is a delegate, with the fact of its own that mattered most.
type Member struct {
	Name      string    `json:"name"`
	Territory string    `json:"territory"`
	Key       *run.Fact `json:"key_disclosure,omitempty"`
}

// Applied is a standing change, with who stood behind it.
type Applied struct {
	run.Change
	Was, Now   string // the words that differ
	AcceptedBy string
	SameAs     string // an earlier edit with this reason, if there is one
}

// A Step is one line of the round log.
type Step struct {
	Name  string   `json:"name"`
	Turns []string `json:"turns"`
}

// Accepted is a delegate's last acceptance of a version with every standing edit.
type Accepted struct {
	Seat  string `json:"seat"`
	Basis string `json:"basis"`
}

// result returns what the deliberation has come to. Until it is finished, its
// edits are only proposed.
func (p *panel) result(finished bool) *run.Result {
	r := &run.Result{Changes: p.changes, Next: []run.Step{{Label: "Next", Command: []string{run.ProgramArg, "validate", run.ArtifactArg}}}}
	if p.IsSpec {
		r.Next[0].Command = append(r.Next[0].Command, "--as", "spec")
	}
	r.Outcome, r.Reason = p.outcome()
	a := &Account{Noun: p.Noun(), Title: p.Title, Milestone: p.Milestone, Why: p.Why, Rounds: p.round, Version: p.version, Disputes: p.disputes}
	r.Detail = a
	if finished {
		p.finish(r, a)
	}
	for _, s := range p.seats {
		a.Panel = append(a.Panel, Member{s.Name, s.Territory, p.keyFact(s)})
	}
	for _, e := range p.transcript {
		a.Struck = append(a.Struck, e.struck...)
		if n := len(a.Log); n == 0 || a.Log[n-1].Name != e.step() {
			a.Log = append(a.Log, Step{Name: e.step()})
		}
		step := &a.Log[len(a.Log)-1]
		step.Turns = append(step.Turns, e.Seat+" "+e.summary())
	}
	if len(a.Struck) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Struck for failing the checks after repairs: %s.", doc.Count(len(a.Struck), "claim")))
	}
	return r
}

func (p *panel) finish(r *run.Result, a *Account) {
	if len(p.seats) == 1 {
		for _, positions := range p.tradeoffs() {
			p.arbitrateTradeoff(positions)
		}
	}
	accepted := map[string]string{}
	for _, chain := range doc.Chains(p.proposal.Edits()) {
		for _, e := range chain {
			p.change(e.ID).Fate, accepted[e.ID] = run.Standing, p.acceptedBy(p.supporters(doc.IDs(chain)))
		}
	}
	p.proposal = p.run.Veto(p.proposal, p.changes)
	r.Proposal, r.Text, a.Tradeoffs = p.proposal, p.proposal.Text(), p.inForce()
	for i, c := range run.ByReason(r.With(run.Standing)) {
		applied := Applied{Change: c, AcceptedBy: accepted[c.ID]}
		applied.Was, applied.Now = c.Changed()
		if i > 0 && a.Applied[i-1].Reason == c.Reason {
			applied.SameAs = cmp.Or(a.Applied[i-1].SameAs, a.Applied[i-1].ID)
		}
		a.Applied = append(a.Applied, applied)
	}
	for _, e := range p.acceptances(doc.IDs(p.proposal.Edits())...) {
		a.Bases = append(a.Bases, Accepted{e.Seat, e.Basis})
	}
	if len(p.seats) > 1 && !p.shown[strings.Join(doc.IDs(p.proposal.Edits()), " ")] {
		r.Notes = append(r.Notes, "No delegate saw this text whole: it was put together edit by edit.")
	}
	for _, s := range p.seats {
		if len(p.seats) > 1 && s.stance == "" {
			r.Notes = append(r.Notes, fmt.Sprintf("The delegate %s cast no vote on the last version.", s.Name))
		}
	}
	for _, d := range p.disputes {
		if d.upheld {
			r.Blocks = true
			r.Notes = append(r.Notes, fmt.Sprintf("The objection to %s was upheld, and is left for you to mend.", d.Topic))
		}
	}
}

func (p *panel) outcome() (outcome, reason string) {
	stopped := fmt.Sprintf("Round %d brought no new fact, edit, question or vote", p.round)
	if p.round == maxRounds {
		stopped = fmt.Sprintf("The panel had not agreed after %d rounds", maxRounds)
	}
	switch {
	case len(p.seats) == 1:
		return Central, p.Why
	case p.converged():
		return Converged, fmt.Sprintf("Every delegate accepted v%d in round %d.", p.version, p.round)
	case slices.ContainsFunc(p.disputes, func(d Dispute) bool { return d.choice != nil }):
		return Escalated, stopped + ", and the votes could not settle every dispute."
	}
	return Arbitrated, stopped + ", so each edit went to a vote."
}

// acceptedBy words who agreed to something that seats had supported.
func (p *panel) acceptedBy(seats []string) string {
	switch {
	case len(p.seats) == 1:
		return p.seats[0].Name + " alone"
	case len(seats) == len(p.seats):
		return fmt.Sprintf("all, round %d", p.round)
	case len(seats) == 0:
		return "the user alone"
	}
	return strings.Join(seats, ", ")
}

// keyFact returns the delegate's fact that the most text rests on.
func (p *panel) keyFact(s *seat) (key *run.Fact) {
	best := -1
	for _, f := range p.facts {
		weight := 0
		for _, c := range p.changes {
			if p.proposal.Has(c.ID) && c.Facts[0].ID == f.ID {
				weight += len(c.Before) + len(c.After)
			}
		}
		if f.Hard {
			weight = 2*weight + 1
		}
		if f.Seat == s.Name && weight > best {
			key, best = &f.Fact, weight
		}
	}
	return key
}

// Largest returns the applied change that wrote the most. There must be one.
func (a *Account) Largest() Applied {
	return slices.MaxFunc(a.Applied, func(x, y Applied) int { return len(x.Now) - len(y.Now) })
}

// Targets returns the parts of the plan that changed.
func (a *Account) Targets() (targets []string) {
	for _, c := range a.Applied {
		if !slices.Contains(targets, c.Target) {
			targets = append(targets, c.Target)
		}
	}
	slices.Sort(targets)
	return targets
}
