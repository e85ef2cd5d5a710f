package revise

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/run"
)

// A Dispute is a point on which delegates differed, and what became of it.
type Dispute struct {
	Topic      string   `json:"topic"`
	Positions  []string `json:"positions"` // each begins with its delegate's name
	Resolution string   `json:"resolution"`

	choice *run.Choice // set if it went to the user
	upheld bool        // the user agreed with an objection that no edit meets
}

// arbitrate settles every dispute by the votes, and waits for the user where
// they do not suffice. After convergence it only lists them.
func (p *panel) arbitrate() error {
	for _, c := range p.changes {
		if c.Fate == run.Dropped && len(p.against(c.ID)) > 0 {
			p.disputes = append(p.disputes, Dispute{Topic: label(c), Positions: p.positions(c.ID), Resolution: c.Because})
		}
	}
	for _, chain := range doc.Chains(p.proposal.Edits()) {
		p.arbitrateChain(doc.IDs(chain))
	}
	var targets []string
	for _, o := range p.objections() {
		if o.Edit == "" && !slices.Contains(targets, o.subject()) {
			targets = append(targets, o.subject())
			p.arbitrateTarget(o)
		}
	}
	for _, positions := range p.tradeoffs() {
		p.arbitrateTradeoff(positions)
	}

	var choices []run.Choice
	for _, d := range p.disputes {
		if d.choice != nil {
			choices = append(choices, *d.choice)
		}
	}
	return p.run.Decide(choices...)
}

func label(c run.Change) string { return fmt.Sprintf("%s (%s: %s)", c.ID, c.Target, c.Summary) }

// objections returns all that were ever made. Overwriting another's edit is one.
func (p *panel) objections() (all []objection) {
	for _, e := range p.transcript {
		all = append(all, e.Objections...)
		for _, c := range e.Edits {
			for _, id := range c.Overwrites {
				if p.change(id).Seat != c.Seat {
					all = append(all, objection{Seat: c.Seat, Edit: id, Reason: "rewrote it in " + c.ID + ": " + c.Reason, Facts: c.Facts})
				}
			}
		}
	}
	return all
}

// about returns each delegate's last objection to any of the subjects.
func about(objections []objection, subjects ...string) (last []objection) {
	for _, o := range objections {
		if slices.Contains(subjects, o.subject()) {
			last = append(slices.DeleteFunc(last, func(old objection) bool { return old.Seat == o.Seat && old.subject() == o.subject() }), o)
		}
	}
	return last
}

func (p *panel) against(subjects ...string) []objection { return about(p.objections(), subjects...) }

// standing returns the delegates whose latest turn objects to any of the
// subjects, and whether one of those objections rests on a hard fact.
func (p *panel) standing(subjects ...string) (seats []string, hard bool) {
	for _, s := range p.seats {
		objections := slices.DeleteFunc(slices.Clone(s.objections), func(o objection) bool { return !slices.Contains(subjects, o.subject()) })
		if len(objections) > 0 {
			seats, hard = append(seats, s.Name), hard || slices.ContainsFunc(objections, objection.hard)
		}
	}
	return seats, hard
}

// positions returns the case for the first of the edits that met an objection, then those objections.
func (p *panel) positions(ids ...string) []string {
	c := p.disputed(ids)
	positions := []string{stated(c.Seat, c.Reason, c.Facts)}
	objections := p.objections()
	for _, s := range p.seats {
		objections = append(objections, s.objections...) // some have passed to a successor
	}
	for _, o := range about(objections, ids...) {
		positions = append(positions, stated(o.Seat, o.Reason, o.Facts))
	}
	return positions
}

// disputed returns the edit of a chain that the dispute is about.
func (p *panel) disputed(ids []string) run.Change {
	if objections := p.against(ids...); len(objections) > 0 {
		return *p.change(objections[len(objections)-1].Edit)
	}
	return *p.change(ids[0])
}

func stated(seat, words string, facts []run.Fact) string {
	return fmt.Sprintf("%s: %s (%s)", seat, words, facts[0].Evidence[0].Brief())
}

// acceptances returns the turns that accepted a version holding all the edits,
// the last one of each delegate. A later objection to one of them voids it.
func (p *panel) acceptances(ids ...string) (last []entry) {
	for _, e := range p.transcript {
		accepts := e.Stance == Accept && !slices.ContainsFunc(ids, func(id string) bool { return !e.proposal.Has(id) })
		if accepts || len(about(e.Objections, ids...)) > 0 {
			last = slices.DeleteFunc(last, func(old entry) bool { return old.Seat == e.Seat })
		}
		if accepts {
			last = append(last, e)
		}
	}
	return last
}

// supporters returns who is for a chain: the author of the edit that completed
// it, and those who accepted all of it, unless they now object.
func (p *panel) supporters(ids []string) (seats []string) {
	opposed, _ := p.standing(ids...)
	accepted := p.acceptances(ids...)
	for _, s := range p.seats {
		accepts := slices.ContainsFunc(accepted, func(e entry) bool { return e.Seat == s.Name })
		if (accepts || p.change(ids[len(ids)-1]).Seat == s.Name) && !slices.Contains(opposed, s.Name) {
			seats = append(seats, s.Name)
		}
	}
	return seats
}

func (p *panel) arbitrateChain(ids []string) {
	c := p.disputed(ids)
	d := Dispute{Topic: label(c), Positions: p.positions(ids...)}
	if len(ids) > 1 {
		d.Topic += ", with " + strings.Join(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == c.ID }), ", ")
	}
	opposed, hard := p.standing(ids...)
	pro, con := len(p.supporters(ids)), len(opposed)
	passes := pro >= 2 && pro > con
	switch {
	case con == 0 && passes && len(d.Positions) == 1:
		return // never in dispute
	case p.converged():
		d.Resolution = fmt.Sprintf("converged v%d", p.version)
	case passes && !hard:
		d.Resolution = fmt.Sprintf("arbitrated (majority): kept, %d for and %d against", pro, con)
	case passes || pro == con:
		// The user's word on any edit of the chain answers for all of it, and a veto prevails.
		for _, option := range []string{run.Accept, run.Reject} {
			if i := slices.IndexFunc(ids, func(id string) bool { return p.run.Decision(id).Option == option }); i >= 0 {
				c.ID = ids[i]
			}
		}
		why := "a tie"
		if passes {
			why = "a hard fact stands against the majority"
		}
		p.escalate(&d, c.ID, fmt.Sprintf("Apply %s? %d for and %d against: %s.", d.Topic, pro, con, why), run.Accept, run.Reject)
	default:
		d.Resolution = fmt.Sprintf("arbitrated (majority): dropped, %d for and %d against", pro, con)
		if con == 0 {
			d.Resolution = "arbitrated: dropped, with no second supporter"
		}
		p.proposal, _ = p.proposal.Without(ids...)
		for _, id := range ids {
			p.change(id).Fate, p.change(id).Because = run.Dropped, d.Resolution
		}
	}
	p.disputes = append(p.disputes, d)
}

// arbitrateTarget settles the objections to text that no edit has touched.
func (p *panel) arbitrateTarget(first objection) {
	d := Dispute{Topic: first.Target}
	for _, o := range p.against(first.subject()) {
		d.Positions = append(d.Positions, stated(o.Seat, o.Reason, o.Facts))
	}
	switch opposed, hard := p.standing(first.subject()); {
	case p.converged():
		d.Resolution = fmt.Sprintf("converged v%d", p.version)
	case len(opposed) == 0:
		d.Resolution = "not maintained"
	case hard:
		question := fmt.Sprintf("Uphold the objection to %s? It rests on a hard fact, and no edit meets it.", d.Topic)
		d.upheld = p.escalate(&d, p.nextQuestion(), question, run.Accept, run.Reject) == run.Accept
	default:
		d.Resolution = "arbitrated: the text stays, since no edit was agreed"
	}
	p.disputes = append(p.disputes, d)
}

func (p *panel) nextQuestion() string {
	n := 1
	for _, d := range p.disputes {
		if d.choice != nil && strings.HasPrefix(d.choice.ID, "Q") {
			n++
		}
	}
	return fmt.Sprintf("Q%d", n)
}

// escalate hands d to the user, and returns their answer if they have given one.
func (p *panel) escalate(d *Dispute, id, question string, options ...string) string {
	d.choice = &run.Choice{ID: id, Question: question, Details: d.Positions, Options: options}
	d.Resolution = "🛑 escalated to user as " + id
	decision := p.run.Decision(id)
	if decision.Option != "" {
		d.Resolution += fmt.Sprintf(", who chose %s (%s)", decision.Option, cmp.Or(decision.Because, "no reason given"))
	}
	return decision.Option
}
