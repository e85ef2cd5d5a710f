package plan

import (
	"fmt"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/protocol/consult"
	"deliberate/internal/repo"
)

// A Frame is what a plan of either format says besides its work.
type Frame struct {
	Goal        string            `json:"goal" jsonschema_description:"What will be true when the work is done, in at most 50 words."`
	Findings    []consult.Finding `json:"findings,omitempty" jsonschema_description:"The facts about today's code on which the plan depends."`
	Assumptions []string          `json:"assumptions,omitempty" jsonschema_description:"What you took as given without proof. One sentence each."`
	Constraints []string          `json:"constraints,omitempty" jsonschema_description:"What the work must preserve or stay out of. One sentence each."`
	Risks       []string          `json:"risks,omitempty" jsonschema_description:"What could go wrong here, and the guard against it. At most 35 words each."`
	Questions   []string          `json:"open_questions,omitempty" jsonschema_description:"Only what the user must decide, each with the answer that the plan assumes."`
}

// Claims implements [consult.Answer].
func (f Frame) Claims() []consult.Finding { return f.Findings }

func (f Frame) frame() Frame { return f }

// A Sequence is a plan of numbered steps.
type Sequence struct {
	Title string `json:"title" jsonschema_description:"At most 8 words."`
	Frame
	Steps  []Step  `json:"steps" jsonschema_description:"In order. Each leaves the project working."`
	Checks []Check `json:"checks" jsonschema_description:"Together they show that the goal is met."`
}

// A Step is one piece of a [Sequence].
type Step struct {
	Files  []string `json:"files,omitempty" jsonschema_description:"The files that it changes or creates, by their paths from the root."`
	Change string   `json:"change" jsonschema_description:"Exactly what to do, naming the symbols, in at most 80 words."`
	Why    string   `json:"why" jsonschema_description:"At most 25 words."`
}

// A Check is a way to tell that work is done.
type Check struct {
	Command string `json:"command" jsonschema_description:"One line, to run as it stands from the root."`
	Shows   string `json:"shows" jsonschema_description:"The result to expect, in at most 25 words."`
}

// Numbered returns the steps by their numbers, which a template visits in order.
func (s Sequence) Numbered() map[int]Step {
	steps := map[int]Step{}
	for i, step := range s.Steps {
		steps[i+1] = step
	}
	return steps
}

func (s Sequence) withoutFindings() draft {
	s.Findings = nil
	return s
}

func (s Sequence) size() string { return doc.Count(len(s.Steps), "step") }

// Problems implements [consult.Answer].
func (s Sequence) Problems() (problems []string) {
	if consult.Blank(s.Title, s.Goal) || len(s.Steps) == 0 {
		problems = append(problems, "a plan needs a title, a goal and at least one step")
	}
	for i, step := range s.Steps {
		if consult.Blank(step.Change, step.Why) {
			problems = append(problems, fmt.Sprintf("step %d needs its change and its why", i+1))
		}
		problems = append(problems, fileProblems(fmt.Sprintf("step %d", i+1), step.Files)...)
	}
	return append(problems, checkProblems(s.Checks)...)
}

func checkProblems(checks []Check) (problems []string) {
	if len(checks) == 0 {
		return []string{"checks is empty; give a command that shows that the goal is met"}
	}
	for i, c := range checks {
		if !isCommand(c.Command) || consult.Blank(c.Shows) {
			problems = append(problems, fmt.Sprintf("check %d needs a command on one line, and what it shows", i+1))
		}
	}
	return problems
}

func isCommand(s string) bool {
	return !consult.Blank(s) && !strings.Contains(strings.TrimSpace(s), "\n")
}

func fileProblems(owner string, files []string) (problems []string) {
	for _, file := range files {
		if name, err := repo.Clean(strings.TrimSpace(file)); err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", owner, err))
		} else if name == "." || strings.ContainsAny(name, "*?,:`") {
			problems = append(problems, fmt.Sprintf("%s: %q is not the bare path of one file", owner, file))
		}
	}
	return problems
}
