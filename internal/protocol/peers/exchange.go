package peers

import (
	"cmp"
	"fmt"
	"slices"

	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

// askBoth puts a question to each peer at once, so that neither hears the
// other's answer. One peer is no deliberation, so the run stalls without both.
func askBoth[T any](d *debate, kind string, data func(*Side) any, check func(T, evidence.Verdicts) []string) ([]run.Reply[T], error) {
	var questions []run.Question[T]
	for _, s := range d.Sides {
		questions = append(questions, run.Question[T]{Key: kind + "/" + s.Name, Seat: s.Name, Kind: kind, Data: data(s), Check: check})
	}
	return run.AskQuorum(d.run, questions, len(questions), nil)
}

func (d *debate) open() error {
	replies, err := askBoth(d, "open", func(s *Side) any {
		return struct {
			You, Other *Side
			Frame      *Frame
			Briefing   briefing
		}{s, s.other, d.Frame, d.brief(s.Name)}
	}, checkOpening)
	for i, reply := range replies {
		s := d.Sides[i]
		s.Position, s.other.asked = reply.Value.Position, true
		d.Transcript = append(d.Transcript, d.file(Entry{Seat: s.Name, Opening: &reply.Value}, reply.Value.Claims, nil, reply.Evidence))
	}
	d.run.Say("Both peers have opened, blind.")
	return err
}

func checkOpening(o Opening, _ evidence.Verdicts) []string {
	var p problems
	p.need("position", o.Position)
	p.need("question", o.Question)
	p.unless(len(o.Claims) > 0, "claims is empty; give the grounds of your position")
	p.unless(o.Assumptions != nil && o.Risks != nil, "assumptions and risks are both required")
	p.claims(o.Claims)
	return p
}

// exchange lets s answer the other peer. A message that contributes nothing, even
// after its repairs, is not delivered or counted, and is a dead end.
func (d *debate) exchange(s *Side) error {
	d.turns++
	reply, err := run.Ask(d.run, run.Question[Move]{
		Key: fmt.Sprintf("x%d/%s", d.turns, s.Name), Seat: s.Name, Kind: "exchange",
		Data: struct {
			Briefing      briefing
			First         bool
			Number, Limit int
		}{d.brief(s.Name), d.turns <= len(d.Sides), d.Counted + 1, d.Exchanges},
		Check: func(m Move, cited evidence.Verdicts) []string { return d.checkMove(s, m, cited) },
	})
	if err != nil {
		return err
	}
	m, e := reply.Value, Entry{Seat: s.Name}
	if d.dry++; !reply.Refused && d.anyNew(reply.Evidence) {
		d.dry = 0
	}
	if reply.Refused || said(m.DeadEnd) {
		d.deadEnds++
	}
	if reply.Refused {
		d.run.Say("The message of %s failed its checks, and does not count.", s.Name)
	} else {
		e = d.deliver(s, m, reply.Evidence)
	}
	d.Transcript = append(d.Transcript, e)
	return nil
}

func (d *debate) deliver(s *Side, m Move, cited evidence.Verdicts) Entry {
	var proofs []Proof
	if m.Proof != nil {
		proofs = append(proofs, *m.Proof)
	}
	e := d.file(Entry{Seat: s.Name, Move: &m}, m.Claims, proofs, cited)
	if target := d.Claim(m.Target); target != nil {
		for _, c := range e.Claims {
			target.ChallengedBy = append(target.ChallengedBy, c.ID)
		}
	}
	s.Position, s.asked, s.other.asked = cmp.Or(m.Position, s.Position), false, s.other.asked || said(m.Question)
	d.Counted++
	d.run.Say("Exchange %d, %s to %s: %s.", d.Counted, s.Name, s.other.Name, m.Contribution)
	return e
}

// checkMove requires what the declared contribution needs.
func (d *debate) checkMove(s *Side, m Move, cited evidence.Verdicts) []string {
	var p problems
	p.need("message", m.Message)
	p.unless(!slices.ContainsFunc(d.Transcript, func(e Entry) bool { return e.Move != nil && Same(e.Move.Message, m.Message) }),
		"this message has been sent before; add something new")
	p.claims(m.Claims)
	p.oneOf("contribution", m.Contribution, "evidence", "answer", "falsify", "revise", "proof")
	switch m.Contribution {
	case "evidence":
		p.unless(d.anyNew(cited), "the contribution evidence needs a claim that cites something not cited before")
	case "answer":
		p.unless(s.asked, "the contribution answer needs a question, and none awaits you")
	case "revise":
		p.unless(said(m.Position) && !Same(m.Position, s.Position), "the contribution revise needs a changed position")
	}
	if m.Contribution == "falsify" || m.Target != "" {
		p.unless(d.Claim(m.Target) != nil && len(m.Claims) > 0, "to falsify or narrow a claim, give its id as target, and a claim of your own that shows why")
	}
	if m.Contribution == "proof" || m.Proof != nil {
		p.unless(m.Proof != nil && said(m.Proof.Proof), "proof must say what to run or find out")
	}
	return p
}

func (d *debate) reconcile() error {
	replies, err := askBoth(d, "reconcile", func(s *Side) any {
		return struct {
			Briefing briefing
			Stopped  string
		}{d.brief(s.Name), d.Stopped}
	}, d.checkReconciliation)
	for i, reply := range replies {
		d.Sides[i].Final = &reply.Value
	}
	return err
}

func (d *debate) checkReconciliation(r Reconciliation, _ evidence.Verdicts) []string {
	var p problems
	p.need("recommendation", r.Recommendation)
	p.confidence(r.Confidence)
	p.unless(r.Disagreements != nil, "disagreements is missing; give an empty list if none remains")
	for _, a := range r.Agreements {
		p.need("the point of an agreement", a.Point)
		for _, id := range a.Claims {
			p.unless(d.Claim(id) != nil, "an agreement names %q, which is not the id of a claim", id)
		}
	}
	for _, dissent := range r.Disagreements {
		p.unless(said(dissent.Point) && said(dissent.MissingProof), "a disagreement needs its point and its missing_proof")
	}
	return p
}
