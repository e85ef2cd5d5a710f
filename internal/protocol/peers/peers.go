// Package peers is the protocol that settles one question. A lead frames it, two
// peers with different roles open blind and then challenge each other, and the
// lead resolves what the evidence supports. Dissent stays in the report.
package peers

import (
	"embed"
	"fmt"

	"deliberate/internal/run"
)

//go:embed prompts record.tmpl
var files embed.FS

// Protocol deliberates a question. Its input is an [Input].
var Protocol = run.Define("peers", files, play)

// Lead is the seat that frames, intervenes and resolves.
const Lead = "lead"

// Limits on the number of exchanges.
const (
	DefaultExchanges = 3
	MaxExchanges     = 20
)

const (
	maxDry      = 2 // exchanges in a row without new evidence, before the debate stops
	maxDeadEnds = 2 // before the lead must change course
)

// Input is what a deliberation starts from.
type Input struct {
	// Only the lead sees Question and Context, since they may favour an answer.
	Question  string   `json:"question"`
	Context   string   `json:"context,omitempty"`
	Files     []string `json:"files,omitempty"` // as seats cite them
	Exchanges int      `json:"limit"`
	Peers     [2]Peer  `json:"pair"`
	Patch     string   `json:"patch,omitempty"` // where edits go, if any are allowed
}

// A Peer is one side of the deliberation.
type Peer struct {
	Name string `json:"name"`
	Role string `json:"role,omitempty"` // if empty, the lead assigns one
	// Owns holds the globs of what it alone may edit, and Texts the files that they
	// cover, byte for byte. Locked lists the rest, which no patch could change safely.
	Owns   []string          `json:"owns,omitempty"`
	Texts  map[string]string `json:"texts,omitempty"`
	Locked []string          `json:"locked,omitempty"`
}

// A debate is the state of one run.
type debate struct {
	Input
	Account
	run *run.Run
	// heard counts the entries of the transcript that each seat has been given.
	heard map[string]int
	// turns counts the exchanges that were tried, whether or not they counted.
	turns, dry, deadEnds int
	patch                string
}

func play(r *run.Run, in Input) (*run.Result, error) {
	d := &debate{Input: in, run: r, heard: map[string]int{}}
	for _, step := range []func() error{d.frame, d.open, d.argue, d.reconcile, d.resolve, d.implement} {
		if err := step(); err != nil {
			return d.result(false), err
		}
	}
	return d.result(true), nil
}

// argue has the peers answer each other in turn, until a stop condition holds.
func (d *debate) argue() error {
	for d.Stopped == "" {
		if err := d.exchange(d.Sides[d.turns%2]); err != nil {
			return err
		}
		switch {
		case d.dry == maxDry:
			d.Stopped = "two exchanges in a row brought no new evidence"
		case d.Counted == d.Exchanges:
			d.Stopped = fmt.Sprintf("the limit of exchanges, %d, was reached", d.Exchanges)
		default:
			if err := d.steer(); err != nil {
				return err
			}
		}
	}
	return nil
}
