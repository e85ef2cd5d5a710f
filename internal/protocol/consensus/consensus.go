// Package consensus is the protocol that turns a task into a reviewed plan. A
// planner drafts, an architect checks that the plan can be built, and a critic
// weighs it against an alternative, until the critic approves.
package consensus

import (
	"embed"

	"deliberate/internal/run"
)

//go:embed prompts record.tmpl
var files embed.FS

// Protocol plans a task. Its input is an [Input].
var Protocol = run.Define("consensus", files, play)

// The three seats.
const (
	Planner   = "planner"
	Architect = "architect"
	Critic    = "critic"
)

const maxIterations = 5

// Input is what a consensus starts from.
type Input struct {
	Task    string `json:"task"`
	Context string `json:"context,omitempty"` // what the user was discussing
	Path    string `json:"path"`              // where the plan goes
	Repo    string `json:"repo,omitempty"`    // the code, if it is not the project
	// Greenfield is set when there is no file that a seat could cite.
	Greenfield  bool `json:"greenfield,omitempty"`
	BlindCritic bool `json:"blind,omitempty"`
	// Deliberate requires a pre-mortem and a test plan.
	Deliberate bool `json:"deliberate,omitempty"`
	// Agent is the command that would carry the plan out, less its prompt.
	Agent []string `json:"agent"`
}

// A table is the state of one run.
type table struct {
	Input
	Account
	run  *run.Run
	plan string
	// seen holds what each reviewer last reviewed.
	seen map[string]version
	// relayed counts the reviews that the planner has been given.
	relayed int
}

// A version is all that a verdict applies to.
type version struct {
	plan  string
	adr   ADR
	facts int
}

func play(r *run.Run, in Input) (*run.Result, error) {
	t := &table{Input: in, run: r, seen: map[string]version{}}
	err := t.iterate()
	return t.result(err == nil), err
}

// iterate always ends on a review by the critic, so nobody has changed the plan
// since the verdict that decides.
func (t *table) iterate() error {
	for write := t.draft; ; write = t.revise {
		t.Iterations++
		last := t.Iterations == maxIterations
		if err := write(); err != nil {
			return err
		}
		feasible, err := t.askArchitect()
		if err != nil {
			return err
		}
		if !feasible && !last {
			continue
		}
		if t.Approved, err = t.askCritic(); err != nil || t.Approved || last {
			return err
		}
	}
}
