package plan

import (
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/protocol/consult"
	"deliberate/internal/repo"
)

// maxTasks is how many tasks of one group have a letter.
const maxTasks = 26

// A Milestone is a plan whose tasks can be given to several workers at once.
type Milestone struct {
	Frame
	Prerequisites []string `json:"prerequisites,omitempty" jsonschema_description:"What must be in place before the first group."`
	Groups        []Group  `json:"groups" jsonschema_description:"In order. A group starts when the one before it has ended."`
	Checks        []Check  `json:"checks" jsonschema_description:"To run on the whole, after the last group."`
	Success       []string `json:"success_criteria" jsonschema_description:"Observable results. One sentence each."`
}

// A Group is work that is done in parallel.
type Group struct {
	Tasks []Work `json:"tasks" jsonschema_description:"No two may touch the same file, test files included, or need each other's result. They are labelled 1.A, 1.B, 2.A and so on."`
}

// Work is one task of a [Group].
type Work struct {
	Name    string   `json:"name" jsonschema_description:"At most 10 words."`
	Tests   []Change `json:"tests,omitempty" jsonschema_description:"The cases to write first. Leave out only if nothing here can be tested."`
	Changes []Change `json:"changes,omitempty"`
	Verify  string   `json:"verify" jsonschema_description:"A command on one line that passes once this task is done."`
}

// A Change is what happens to one file.
type Change struct {
	File string `json:"file" jsonschema_description:"One path from the root."`
	What string `json:"what" jsonschema_description:"Exact, naming the symbols, in at most 70 words."`
}

// Files returns the files that the task touches, each once.
func (w Work) Files() []string {
	var files []string
	for _, c := range slices.Concat(w.Tests, w.Changes) {
		files = append(files, c.File)
	}
	return distinct(files)
}

func distinct(files []string) []string { return slices.Compact(slices.Sorted(slices.Values(files))) }

// A LabelledGroup is a group as the layout shows it.
type LabelledGroup struct {
	Number, After int
	Tasks         []LabelledWork
}

// LabelledWork is a task with its label, such as 2.A.
type LabelledWork struct {
	Label string
	Work
}

// Labelled returns the groups, numbered, with their tasks labelled.
func (m Milestone) Labelled() []LabelledGroup {
	groups := make([]LabelledGroup, len(m.Groups))
	for i, g := range m.Groups {
		groups[i] = LabelledGroup{Number: i + 1, After: i}
		for j, w := range g.Tasks {
			groups[i].Tasks = append(groups[i].Tasks, LabelledWork{fmt.Sprintf("%d.%c", i+1, 'A'+j), w})
		}
	}
	return groups
}

// Files returns the files that any task touches, each once.
func (m Milestone) Files() []string {
	var files []string
	for _, g := range m.Groups {
		for _, w := range g.Tasks {
			files = append(files, w.Files()...)
		}
	}
	return distinct(files)
}

func (m Milestone) withoutFindings() draft {
	m.Findings = nil
	return m
}

func (m Milestone) size() string {
	tasks := 0
	for _, g := range m.Groups {
		tasks += len(g.Tasks)
	}
	return doc.Count(tasks, "task") + " in " + doc.Count(len(m.Groups), "group")
}

// Problems implements [consult.Answer].
func (m Milestone) Problems() (problems []string) {
	if consult.Blank(m.Goal) || len(m.Groups) == 0 || len(m.Success) == 0 {
		problems = append(problems, "a plan needs a goal, at least one group, and success criteria")
	}
	for _, g := range m.Labelled() {
		if len(g.Tasks) == 0 || len(g.Tasks) > maxTasks {
			problems = append(problems, fmt.Sprintf("group %d must have from 1 to %d tasks", g.Number, maxTasks))
			continue
		}
		for i, task := range g.Tasks {
			problems = append(problems, task.problems(g.Tasks[:i])...)
		}
	}
	return append(problems, checkProblems(m.Checks)...)
}

// problems checks a task by itself, and against those that run beside it.
func (w LabelledWork) problems(beside []LabelledWork) []string {
	problems := fileProblems("task "+w.Label, w.Files())
	changes := slices.Concat(w.Tests, w.Changes)
	vague := slices.ContainsFunc(changes, func(c Change) bool { return consult.Blank(c.What) })
	if consult.Blank(w.Name) || len(changes) == 0 || vague || !isCommand(w.Verify) {
		problems = append(problems, fmt.Sprintf("task %s needs a name, a test or change that says what to do, and a verify command on one line", w.Label))
	}
	for _, other := range beside {
		for _, file := range w.Files() {
			if slices.ContainsFunc(other.Files(), func(theirs string) bool { return overlap(file, theirs) }) {
				problems = append(problems, fmt.Sprintf("tasks %s and %s run in parallel and both touch %s; merge them, or move one to a later group", other.Label, w.Label, file))
			}
		}
	}
	return problems
}

// overlap reports whether two paths are one, on a file system that ignores case,
// or one is a folder that holds the other.
func overlap(a, b string) bool {
	spell := func(path string) string {
		name, _ := repo.Clean(strings.TrimSpace(path)) // a bad path is reported by itself
		return strings.ToLower(name) + "/"
	}
	a, b = spell(a), spell(b)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
