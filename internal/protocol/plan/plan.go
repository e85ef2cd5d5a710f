// Package plan is the protocol in which one read-only seat researches a task and
// answers with the parts of a plan. Code lays them out, and saves them where the
// user said.
package plan

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"deliberate/internal/doc"
	"deliberate/internal/protocol/consult"
	"deliberate/internal/repo"
	"deliberate/internal/run"
)

//go:embed prompts record.tmpl steps milestone
var files embed.FS

// Protocol is `plan`.
var Protocol = run.Define("plan", files, play)

// Seat names the one seat.
const Seat = "planner"

// Planned is the outcome of a finished run.
const Planned = "planned"

// Input is what a run is given.
type Input struct {
	Task
	Path    string   `json:"path"`              // where the plan goes; no seat is told
	Replace bool     `json:"replace,omitempty"` // as in [run.Output]
	Notes   []string `json:"notes,omitempty"`   // on how the seat was set up
}

// A Task is what the seat is told.
type Task struct {
	consult.Request
	Milestone string      `json:"milestone,omitempty"` // asks for parallel groups
	Spec      *repo.Mount `json:"spec,omitempty"`
}

// A draft is an answer that can be laid out as a plan.
type draft interface {
	consult.Answer
	// size counts its parts, in words.
	size() string
	frame() Frame
	// withoutFindings leaves them to the grounds, which tell facts from what was struck.
	withoutFindings() draft
}

// An account is the run's detail.
type account struct {
	Asked     string `json:"asked,omitempty"`
	Milestone string `json:"milestone,omitempty"`
	Plan      draft  `json:"plan,omitempty"`
	consult.Grounds
}

func play(r *run.Run, in Input) (*run.Result, error) {
	if in.Milestone != "" {
		return write[Milestone](r, in, "milestone")
	}
	return write[Sequence](r, in, "steps")
}

// write asks for a T, and has the template in the folder layout make a file of it.
func write[T draft](r *run.Run, in Input, layout string) (*run.Result, error) {
	a := &account{Asked: in.Text, Milestone: in.Milestone}
	result := &run.Result{Outcome: run.Inconclusive, Notes: in.Notes, Detail: a}
	plan, grounds, err := consult.Ask[T](r, Seat, "plan", in.Task)
	if err != nil {
		return result, err
	}
	a.Plan, a.Grounds = plan.withoutFindings(), grounds

	result.Outcome = Planned
	result.Reason = fmt.Sprintf("%s, on %s. Nobody has reviewed it.", plan.size(), doc.Count(len(grounds.Facts), "checked fact"))
	result.Notes = slices.Concat(in.Notes, grounds.Notes())
	result.Summary = []string{"Goal: " + plan.frame().Goal}
	for _, question := range plan.frame().Questions {
		result.Summary = append(result.Summary, "Open question: "+question)
	}
	result.Next = []run.Step{{Label: "Hold it to the code", Command: []string{run.ProgramArg, "revise", run.OutputArg}}}

	// The plan is rendered as records are, which keeps the seat's words text.
	template, err := fs.Sub(files, layout)
	result.Outputs = []run.Output{{Path: in.Path, Replace: in.Replace, Protocol: &run.Protocol{Files: template}, Result: &run.Result{Detail: a}}}
	return result, err
}
