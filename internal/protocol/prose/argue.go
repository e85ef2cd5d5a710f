package prose

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/protocol/prose/persona"
	"deliberate/internal/run"
)

type responses struct {
	Responses []response `json:"responses"`
}

type response struct {
	Tension  string `json:"tension"`
	Stance   string `json:"stance" jsonschema:"enum=concede,enum=hold,enum=propose"`
	Reason   string `json:"reason" jsonschema_description:"To your opponent; at most 50 words"`
	Proposal *offer `json:"proposal,omitempty"`
}

type offer struct {
	Passage   string  `json:"passage,omitempty"`
	Wording   *string `json:"wording,omitempty" jsonschema_description:"Replaces all of passage; an empty string cuts it"`
	Advice    string  `json:"advice,omitempty" jsonschema_description:"In place of passage and wording; at most 40 words"`
	Satisfies string  `json:"satisfies" jsonschema_description:"What each of you gets; at most 20 words"`
	Tradeoff  string  `json:"tradeoff" jsonschema_description:"What is lost; at most 15 words"`
}

// A summons is all that is new to one reviewer in a round.
type summons struct {
	Round, Rounds int
	Persona       *persona.Persona // set if the seat has not been told who it is
	Challenges    []challenge
}

type challenge struct {
	*Tension
	Opponent string
	New      bool // the seat has not been shown the tension
	Move     Move // the opponent's last
	Offer    *Proposal
}

// argue plays one round. All tensions are argued at once, and a reviewer answers
// all of its own in one request.
func (s *session) argue(round int) error {
	var questions []run.Question[responses]
	var called []summons
	for _, name := range s.Reviewers {
		if call := s.summon(name, round); len(call.Challenges) > 0 {
			called, questions = append(called, call), append(questions, run.Question[responses]{
				Key: fmt.Sprintf("r%d/%s", round, name), Seat: name, Kind: "challenge", Data: call,
				Check: func(a responses, _ evidence.Verdicts) []string { return s.checkResponses(call, a) },
			})
		}
	}
	// Silence is a hold, but a debate in which nobody ever speaks is a failure.
	need := 0
	if round == 2 {
		need = 1
	}
	replies, err := run.AskQuorum(s.run, questions, need, nil)
	if err != nil {
		return err
	}
	s.Rounds = round
	for i, reply := range replies {
		s.hear(questions[i].Seat, called[i], reply)
	}
	for _, t := range s.Ended(Open) {
		t.settle(round)
		s.run.Say("Round %d, %s: %s", round, t.ID, t.Exchange(round))
	}
	return nil
}

func (s *session) summon(name string, round int) summons {
	call := summons{Round: round, Rounds: maxRounds}
	if !s.told[name] {
		call.Persona = s.persona(name)
	}
	for _, t := range s.Tensions {
		if t.calls(name, round) {
			c := challenge{Tension: t, Opponent: t.opponent(name), New: !s.told[name+"/"+t.ID]}
			c.Move = t.Last(c.Opponent)
			if i := slices.IndexFunc(s.Proposals, func(p *Proposal) bool { return p.ID == c.Move.Proposal }); i >= 0 {
				c.Offer = s.Proposals[i]
			}
			call.Challenges = append(call.Challenges, c)
		}
	}
	return call
}

func (a responses) to(tension string) []response {
	return slices.DeleteFunc(slices.Clone(a.Responses), func(r response) bool { return r.Tension != tension })
}

func (s *session) checkResponses(call summons, a responses) (problems []string) {
	for _, c := range call.Challenges {
		if given := a.to(c.ID); len(given) != 1 {
			problems = append(problems, "give exactly one response to "+c.ID)
		} else if _, err := s.read(given[0]); err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", c.ID, err))
		}
	}
	if len(problems) == 0 && len(a.Responses) > len(call.Challenges) {
		problems = append(problems, "respond only to the tensions of this round")
	}
	return problems
}

// read checks a response, and returns its proposal if it makes one.
func (s *session) read(r response) (p Proposal, err error) {
	o := r.Proposal
	switch {
	case !slices.Contains([]string{concede, hold, propose}, r.Stance):
		return p, errors.New("stance must be concede, hold or propose")
	case blank(r.Reason):
		return p, errors.New("reason is empty")
	case (r.Stance == propose) != (o != nil):
		return p, errors.New("a proposal goes with the stance propose, and with no other")
	case o == nil:
		return p, nil
	case blank(o.Satisfies) || blank(o.Tradeoff):
		return p, errors.New("a proposal says what it satisfies, and its tradeoff")
	case o.Wording == nil && blank(o.Advice):
		return p, errors.New("a proposal needs a passage and its wording, or else advice")
	}
	p = Proposal{Advice: o.Advice, Satisfies: o.Satisfies, Tradeoff: o.Tradeoff}
	// Beside advice, an empty wording is a field left blank, and must not cut the passage.
	if o.Wording == nil || blank(*o.Wording) && !blank(o.Advice) {
		return p, nil
	}
	passage, err := doc.FindPassage(s.in.Draft, o.Passage)
	if err != nil {
		return p, err
	}
	p.Passage, p.Wording = &passage, doc.Typeset(s.in.Draft, doc.LF(*o.Wording))
	if blank(p.Wording) || o.Passage != strings.TrimSpace(o.Passage) { // the passage was found without its outer space
		p.Wording = strings.TrimSpace(p.Wording)
	}
	switch {
	case doc.Elided(p.Wording) && !doc.Elided(passage.Text):
		return p, errors.New("write the wording out in full, with no [...]")
	case doc.OneLine(p.Wording) == doc.OneLine(passage.Text):
		return p, errors.New("the wording changes nothing; to keep the passage, hold or concede")
	}
	_, err = s.in.Encoding.Encode(p.Wording)
	return p, err
}

// hear enters a reviewer's moves. With no sound answer it holds, and that is noted.
func (s *session) hear(name string, call summons, reply run.Reply[responses]) {
	var ids []string
	for _, c := range call.Challenges {
		move := Move{Round: call.Round, Reviewer: name, Stance: hold, Silent: reply.Refused}
		if !reply.Refused {
			r := reply.Value.to(c.ID)[0]
			if move.Stance, move.Reason = r.Stance, r.Reason; r.Stance == propose {
				p, _ := s.read(r) // it has passed the checks
				p.Tension, p.Title, p.By, p.With, p.Round = c.ID, c.Title, name, c.Opponent, call.Round
				move.Proposal, move.Repeat = s.table(p)
			}
		}
		if reply.Failure == "" {
			s.told[name], s.told[name+"/"+c.ID] = true, true
		}
		c.Moves, ids = append(c.Moves, move), append(ids, c.ID)
	}
	if reply.Refused {
		s.note("%s did not respond to %s in round %d, which counts as a hold (%s).", name, strings.Join(ids, ", "), call.Round, cause(reply))
	}
}

// table numbers a proposal, unless its author has made it before.
func (s *session) table(p Proposal) (id string, repeat bool) {
	for _, old := range s.Proposals {
		if old.Tension == p.Tension && old.By == p.By && strings.EqualFold(old.terms(), p.terms()) {
			return old.ID, true
		}
	}
	p.ID = fmt.Sprintf("P%d", len(s.Proposals)+1)
	s.Proposals = append(s.Proposals, &p)
	return p.ID, false
}
