// Package prose holds the two protocols that review a piece of writing. In both,
// reviewers mark the draft blind, and a moderator sorts their marks into
// agreements and tensions. A panel ends there. A debate has the tensions argued.
package prose

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/protocol/prose/persona"
	"deliberate/internal/run"
)

//go:embed prompts record.tmpl
var files embed.FS

// The input of both protocols is an [Input], and their Detail is an [Account].
var (
	Panel  = define("panel", (*session).panel)
	Debate = define("debate", (*session).debate)
)

const (
	// MinReviewers is the fewest that can agree or disagree.
	MinReviewers = 2
	// maxRounds counts the reviews as the first.
	maxRounds = 4
)

// Input is what a panel or a debate starts from.
type Input struct {
	Title    string        `json:"title"`
	Draft    string        `json:"draft"`
	Encoding doc.Encoding  `json:"encoding"`
	Piece    persona.Piece `json:"piece"`
	Context  string        `json:"context,omitempty"` // what the writer was discussing
	Notes    []string      `json:"notes,omitempty"`

	Personas []persona.Persona `json:"personas"` // all that may sit
	Seated   []persona.Pick    `json:"seated"`
	Passed   []persona.Pick    `json:"passed,omitempty"`
	Confirm  bool              `json:"confirm,omitempty"` // Seated is only proposed

	// From is the finished panel whose tensions a debate takes up, if any.
	From    *Account `json:"from,omitempty"`
	FromRun string   `json:"from_run,omitempty"`
}

// A session is one replay of either protocol.
type session struct {
	in Input
	Account
	run *run.Run
	// told holds what a seat's conversation is known to contain: its own name for
	// its persona, and name/T1 for a tension.
	told map[string]bool
}

func define(name string, play func(*session) error) run.Protocol {
	return run.Define(name, files, func(r *run.Run, in Input) (*run.Result, error) {
		s := &session{in: in, run: r, told: map[string]bool{}}
		s.Title, s.Piece = in.Title, in.Piece
		if err := play(s); err != nil {
			return s.unfinished(), err
		}
		return s.finish()
	})
}

func (s *session) panel() error {
	if err := s.confirm(); err != nil {
		return err
	}
	if err := s.review(); err != nil {
		return err
	}
	return s.sort()
}

func (s *session) debate() error {
	if s.in.From != nil {
		s.Account = *s.in.From
		s.Priorities, s.HardQuestion, s.After = nil, "", s.in.FromRun
	}
	s.Debated = true
	if s.in.From == nil {
		if err := s.panel(); err != nil {
			return err
		}
	}
	for s.Rounds < maxRounds && slices.ContainsFunc(s.Tensions, (*Tension).open) {
		if err := s.argue(s.Rounds + 1); err != nil {
			return err
		}
	}
	return s.synthesize()
}

// confirm settles who sits. Nothing is asked of any seat before it returns.
func (s *session) confirm() error {
	choice := run.Choice{Question: "Proceed with this panel, or adjust?", Several: true, Options: []string{run.Accept}, About: map[string]string{}}
	for _, p := range slices.Concat(s.in.Seated, s.in.Passed) {
		choice.Options, choice.About[p.Name] = append(choice.Options, p.Name), p.Why
	}
	s.seat(choice.Options[1 : 1+len(s.in.Seated)])
	if !s.in.Confirm {
		return nil
	}
	proposed := s.Reviewers
	choice.Proposed = proposed
	for _, p := range s.in.Seated {
		choice.Details = append(choice.Details, fmt.Sprintf("+ %-10s %s", p.Name, p.Why))
	}
	for _, p := range s.in.Passed {
		choice.Details = append(choice.Details, fmt.Sprintf("- %-10s %s", p.Name, p.Why))
	}
	choice.Details = append(choice.Details, "Natural tensions: "+strings.Join(s.Pairs, ", "))
	for try := 1; ; try++ {
		choice.ID = run.Numbered("PANEL", try)
		if err := s.run.Decide(choice); err != nil {
			s.Proposed = s.in.Seated
			return err
		}
		names := strings.Split(s.run.Decision(choice.ID).Option, ",")
		if i := slices.Index(names, run.Accept); i >= 0 {
			names = slices.Replace(names, i, i+1, proposed...)
		}
		if s.seat(names); len(s.Reviewers) >= MinReviewers {
			return nil
		}
		s.seat(proposed)
		choice.Question = fmt.Sprintf("A panel needs at least %d reviewers. Proceed with this one, or adjust?", MinReviewers)
	}
}

// seat makes the named personas the panel, each once.
func (s *session) seat(names []string) {
	var panel []persona.Persona
	for _, name := range names {
		if i := persona.Index(s.in.Personas, name); i >= 0 && persona.Index(panel, name) < 0 {
			panel = append(panel, s.in.Personas[i])
		}
	}
	s.Reviewers, s.Pairs = persona.Names(panel), persona.Pairs(panel)
}

func (s *session) persona(name string) *persona.Persona {
	return &s.in.Personas[persona.Index(s.in.Personas, name)]
}
