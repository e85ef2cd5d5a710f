package peers

import (
	"cmp"
	"fmt"
	"slices"

	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

func (d *debate) frame() error {
	reply, err := run.Insist(d.run, run.Question[Frame]{
		Key: "frame", Seat: Lead, Kind: "frame", Check: d.checkFrame,
		Data: struct {
			Question, Context string
			Roles             []string
		}{d.Question, d.Context, []string{d.Peers[0].Role, d.Peers[1].Role}},
	})
	if err != nil {
		return err
	}
	d.Frame = &reply.Value
	for i, role := range d.roles(reply.Value) {
		d.Sides = append(d.Sides, &Side{Name: d.Peers[i].Name, Role: role, Owns: d.Peers[i].Owns})
	}
	d.Sides[0].other, d.Sides[1].other = d.Sides[1], d.Sides[0]
	d.Transcript = append(d.Transcript, d.file(Entry{Seat: Lead, Framing: true}, d.Frame.Claims, d.Frame.Gaps, reply.Evidence))
	d.run.Say("The lead has framed the question.")
	return nil
}

// roles returns the user's two roles, or else the lead's.
func (d *debate) roles(f Frame) (roles [2]string) {
	copy(roles[:], f.Roles)
	return [2]string{cmp.Or(d.Peers[0].Role, roles[0]), cmp.Or(d.Peers[1].Role, roles[1])}
}

func (d *debate) checkFrame(f Frame, _ evidence.Verdicts) []string {
	var p problems
	p.need("question", f.Question)
	p.need("proof_standard", f.Standard)
	p.claims(f.Claims)
	for _, c := range f.Claims {
		p.unless(len(c.Evidence) > 0, "accepted_evidence holds a claim without evidence; leave inference to the peers")
	}
	for _, gap := range f.Gaps {
		p.need("a proof", gap.Proof)
	}
	roles := d.roles(f)
	p.unless(said(roles[0]) && said(roles[1]) && !Same(roles[0], roles[1]), "roles must give two different roles")
	return p
}

// steer lets the lead intervene between exchanges, or end them.
func (d *debate) steer() error {
	reply, err := run.Insist(d.run, run.Question[Steer]{
		Key: fmt.Sprintf("x%d/%s", d.turns, Lead), Seat: Lead, Kind: "steer", Check: d.checkSteer,
		Data: struct {
			Briefing     briefing
			First, Stuck bool
			Left         int
		}{d.brief(Lead), d.turns == 1, d.deadEnds >= maxDeadEnds, d.Exchanges - d.Counted},
	})
	s := reply.Value
	if err != nil || s.Action == goOn {
		return err
	}
	d.Transcript = append(d.Transcript, Entry{Seat: Lead, Steer: &s})
	d.run.Say("The lead steps in: %s.", s.Action)
	switch s.Action {
	case pivot:
		d.deadEnds = 0
	case decided:
		d.Stopped = "the lead found the evidence decisive"
	case blocked:
		d.Blocker = s.Grounds[0]
		d.Stopped = "the decisive proof, " + d.Blocker + ", is not available"
	}
	return nil
}

func (d *debate) checkSteer(s Steer, _ evidence.Verdicts) []string {
	var p problems
	if d.deadEnds >= maxDeadEnds {
		p.oneOf("after two dead ends, action", s.Action, pivot, decided, blocked)
	} else {
		p.oneOf("until there are two dead ends, action", s.Action, goOn, interrupt, decided, blocked)
	}
	p.unless(s.Action == goOn || said(s.Note), "note is empty")
	switch s.Action {
	case decided:
		d.checkGrounds(&p, "grounds", s.Grounds, true)
	case blocked:
		named := len(s.Grounds) == 1 && slices.ContainsFunc(d.Gaps, func(g Gap) bool { return g.ID == s.Grounds[0] })
		p.unless(named, "with blocked, grounds must be the id of one proof that has been named, such as P1")
	}
	return p
}

// checkGrounds requires that ids name checked claims, and if they are to decide
// the question, that there is one. Agreement and inference are no proof.
func (d *debate) checkGrounds(p *problems, field string, ids []string, decisive bool) {
	p.unless(len(ids) > 0 || !decisive, "%s is empty, and only checked claims can decide the question", field)
	for _, id := range ids {
		c := d.Claim(id)
		p.unless(c != nil && len(c.Evidence) > 0, "%s names %q, which is not a checked claim", field, id)
	}
}

func (d *debate) resolve() error {
	reply, err := run.Insist(d.run, run.Question[Resolution]{
		Key: "resolve", Seat: Lead, Kind: "resolve",
		Data: struct {
			Briefing briefing
			Stopped  string
			Sides    []*Side
		}{d.brief(Lead), d.Stopped, d.Sides},
		Check: func(r Resolution, _ evidence.Verdicts) []string {
			var p problems
			p.oneOf("outcome", r.Outcome, Resolved, Experiment, Unresolved)
			p.unless(r.Outcome != Resolved || d.Blocker == "", "the outcome cannot be resolved while the decisive proof %s is missing", d.Blocker)
			p.need("resolution", r.Resolution)
			p.need("next_proof", r.NextProof)
			p.confidence(r.Confidence)
			d.checkGrounds(&p, "strongest_evidence", r.Strongest, r.Outcome == Resolved)
			return p
		},
	})
	if err == nil {
		d.Resolution = &reply.Value
	}
	return err
}
