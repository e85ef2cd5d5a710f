// Package advise is the protocol in which one read-only seat gives a second opinion.
package advise

import (
	"embed"
	"fmt"
	"slices"

	"deliberate/internal/protocol/consult"
	"deliberate/internal/run"
)

//go:embed prompts record.tmpl
var files embed.FS

// Protocol is `advise`.
var Protocol = run.Define("advise", files, play)

// Seat names the one seat.
const Seat = "advisor"

// Advised is the outcome of a finished run.
const Advised = "advised"

// Input is what a run is given.
type Input struct {
	consult.Request
	Notes []string `json:"notes,omitempty"` // on how the seat was set up
}

// An Opinion is the seat's answer. The fields stand in the order of the work.
type Opinion struct {
	Question       string            `json:"question" jsonschema_description:"The decision that the user really faces, in one sentence."`
	Findings       []consult.Finding `json:"findings,omitempty" jsonschema_description:"The facts about this code that bear on it; seldom more than six."`
	Options        []Option          `json:"options,omitempty" jsonschema_description:"Two to four realistic courses, the recommended one first. Leave out if the question offers no choice."`
	Recommendation string            `json:"recommendation" jsonschema_description:"What to do, or the direct answer, in at most 80 words."`
	Why            string            `json:"why" jsonschema_description:"What decides it, and what would change your mind, in at most 100 words."`
	Risks          []string          `json:"risks,omitempty" jsonschema_description:"Of following your advice. One sentence each."`
	Unknowns       []string          `json:"unknowns,omitempty" jsonschema_description:"What you could not establish, and how the user can. One sentence each."`
}

// An Option is one course of action.
type Option struct {
	Name  string `json:"name" jsonschema_description:"At most 10 words."`
	Gains string `json:"gains" jsonschema_description:"At most 30 words."`
	Costs string `json:"costs" jsonschema_description:"At most 30 words."`
}

// Claims implements [consult.Answer].
func (o Opinion) Claims() []consult.Finding { return o.Findings }

// Problems implements [consult.Answer].
func (o Opinion) Problems() (problems []string) {
	if consult.Blank(o.Question, o.Recommendation, o.Why) {
		problems = append(problems, "question, recommendation and why must all be given")
	}
	if slices.ContainsFunc(o.Options, func(o Option) bool { return consult.Blank(o.Name, o.Gains, o.Costs) }) {
		problems = append(problems, "every option needs its name, its gains and its costs")
	}
	return problems
}

// An account is the run's detail. Its findings are in Grounds alone.
type account struct {
	Asked string `json:"asked,omitempty"`
	Opinion
	consult.Grounds
}

func play(r *run.Run, in Input) (*run.Result, error) {
	opinion, grounds, err := consult.Ask[Opinion](r, Seat, "advise", in.Request)
	opinion.Findings = nil
	a := account{in.Text, opinion, grounds}
	if err != nil {
		return &run.Result{Outcome: run.Inconclusive, Notes: in.Notes, Detail: a}, err
	}
	return &run.Result{Outcome: Advised, Reason: a.Recommendation, Summary: a.summary(), Notes: slices.Concat(in.Notes, grounds.Notes()), Detail: a}, nil
}

// summary leads up to the recommendation, which follows it on screen.
func (a account) summary() []string {
	lines := []string{"Question: " + a.Question}
	section := func(title string, items []string) {
		if len(items) > 0 {
			lines = append(lines, "", title)
		}
		for _, item := range items {
			lines = append(lines, "- "+item)
		}
	}
	var facts []string
	for _, f := range a.Facts {
		facts = append(facts, fmt.Sprintf("%s (%s)", f.Claim, f.Evidence[0].Brief()))
	}
	section("Checked in the code:", facts)
	for i, o := range a.Options {
		section(fmt.Sprintf("Option %d: %s", i+1, o.Name), []string{"Gains: " + o.Gains, "Costs: " + o.Costs})
	}
	section("Risks:", a.Risks)
	section("Unknowns:", a.Unknowns)
	return append(lines, "", "Why: "+a.Why)
}
