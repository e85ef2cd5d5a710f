// Package settle is the protocol for the findings that a validation left
// unconfirmed. Another vote would tell nothing new about them, so two seats argue
// them from evidence: a defender of the artifact, and the owner of the code at issue.
package settle

import (
	"embed"
	"fmt"
	"slices"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/protocol/validate"
	"deliberate/internal/run"
)

//go:embed prompts record.tmpl
var files embed.FS

// Protocol settles findings, and edits nothing. Its input is an [Input], and its
// result's detail an [*Account].
var Protocol = run.Define("settle", files, play)

// The two seats, in speaking order.
const (
	Defender = "defender"
	Owner    = "owner"
)

const maxRounds = 2

// Input is what a settlement starts from.
type Input struct {
	validate.Artifact
	Validation string             `json:"validation"`      // how the record refers to it
	Stale      bool               `json:"stale,omitempty"` // the artifact has changed since
	Findings   []validate.Finding `json:"findings"`
	FailOn     validate.Severity  `json:"fail_on"`
}

// Turn is a seat's answer.
type Turn struct {
	Positions []Position `json:"positions" jsonschema_description:"One for each finding that you were asked about."`
}

// A Position is a seat's stand on one finding.
type Position struct {
	ID       string              `json:"id"`
	Stance   string              `json:"stance" jsonschema:"enum=uphold,enum=dismiss"`
	Reason   string              `json:"reason" jsonschema_description:"At most 40 words: what you checked, or what changed your mind."`
	Evidence []evidence.Citation `json:"evidence"`
	Fix      string              `json:"fix,omitempty" jsonschema_description:"With uphold, and only if the proposed fix is wrong or falls short: a better one, in at most 35 words."`
}

// rulings maps each stance to what it comes to when both seats take it.
var rulings = map[string]Ruling{"uphold": Upheld, "dismiss": Dismissed}

func play(r *run.Run, in Input) (*run.Result, error) {
	a := &Account{Subject: in.Subject, Title: in.Title, Milestone: in.Milestone, Validation: in.Validation, Cases: []*Case{}}
	for _, f := range in.Findings {
		a.Cases = append(a.Cases, &Case{Finding: f, Ruling: Unresolved})
	}
	err := a.argue(r)
	return a.result(in, err == nil), err
}

// argue has the seats speak in turn on whatever they do not yet agree about.
func (a *Account) argue(r *run.Run) error {
	for round := 1; round <= maxRounds; round++ {
		for _, seat := range []string{Defender, Owner} {
			open := a.With(Unresolved)
			if len(open) == 0 {
				return nil
			}
			a.Rounds = round
			reply, err := run.Insist(r, question(seat, round, open))
			if err != nil {
				return err
			}
			for _, c := range open {
				p := reply.Value.position(c.ID)
				c.hear(Argument{seat, round, p.Stance, p.Reason, p.Fix, reply.Evidence.All(p.Evidence)})
			}
			r.Say("round %d, %s: %s still open", round, seat, doc.Count(len(a.With(Unresolved)), "finding"))
		}
	}
	return nil
}

// hear takes an argument. Two in a row with one stance close the case.
func (c *Case) hear(arg Argument) {
	if n := len(c.Arguments); n > 0 && c.Arguments[n-1].Stance == arg.Stance {
		c.Ruling = rulings[arg.Stance]
	}
	c.Arguments = append(c.Arguments, arg)
	for _, arg := range c.Arguments {
		if c.Ruling == Upheld && rulings[arg.Stance] == Upheld && !run.Blank(arg.Fix) {
			c.Fix = arg.Fix
		}
	}
}

func question(seat string, round int, open []*Case) run.Question[Turn] {
	type item struct {
		ID    string
		Heard *Argument // the other seat's last
	}
	floor := struct {
		Seat  string
		Round int
		Items []item
	}{Seat: seat, Round: round}
	for _, c := range open {
		it := item{ID: c.ID}
		if n := len(c.Arguments); n > 0 {
			it.Heard = &c.Arguments[n-1]
		}
		floor.Items = append(floor.Items, it)
	}
	return run.Question[Turn]{
		Key: fmt.Sprintf("r%d/%s", round, seat), Seat: seat, Kind: "argue", Data: floor,
		Check: func(t Turn, _ evidence.Verdicts) []string { return t.check(open) },
	}
}

func (t Turn) position(id string) Position {
	if i := slices.IndexFunc(t.Positions, func(p Position) bool { return p.ID == id }); i >= 0 {
		return t.Positions[i]
	}
	return Position{}
}

// check asks for one grounded position on each open finding. Giving way must be
// earned like anything else.
func (t Turn) check(open []*Case) (problems []string) {
	for _, c := range open {
		switch p := t.position(c.ID); {
		case rulings[p.Stance] == "":
			problems = append(problems, fmt.Sprintf("finding %q needs a position, with the stance uphold or dismiss", c.ID))
		case run.Blank(p.Reason) || len(p.Evidence) == 0:
			problems = append(problems, fmt.Sprintf("finding %q: give your reason and your evidence, even when you agree", c.ID))
		}
	}
	if len(t.Positions) > len(open) {
		problems = append(problems, "give one position on each finding that you were asked about, and no other")
	}
	return problems
}
