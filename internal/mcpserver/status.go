package mcpserver

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/journal"
	"deliberate/internal/report"
)

const (
	waitOn  = "Call wait."
	workers = `Start one new subagent for each of the seats %s, with only this task: "Call deliberate's tool seat with run=%s, ` +
		`seat=NAME and full=true, and do what it says." If they run in the background, call wait with them added to except. ` +
		`If you must wait for them, add once=true to the task, and then call wait with no except.`
)

// An edit is a change without its evidence, which is in the record.
type edit struct {
	ID      string `json:"id"`
	Summary string `json:"summary"`
	Reason  string `json:"reason"`
	Fate    string `json:"fate"`
	// Before and After are left out where the diff shows them.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// status renders a run for the agent that leads it, with the next step first.
// Except names the seats that have a worker.
func status(s report.Summary, except []string) string {
	due := slices.DeleteFunc(slices.Clone(s.Hosts), func(seat string) bool { return slices.Contains(except, seat) })
	next := waitOn
	switch {
	case s.State == journal.Done:
		next = "The run is over. Report it to the user; the record has the evidence."
	case s.State == journal.Stopped:
		next = "Tell the user the causes. If they want it to go on, call decide with action=resume."
	case len(due) > 0:
		next = fmt.Sprintf(workers, strings.Join(due, ", "), s.Run)
	case len(s.Hosts) > 0:
		next = waitOn + " If the worker of a seat in hosts has ended, take it out of except."
	case s.State == journal.Waiting:
		next = "Put the choices to the user, and call decide with their answer. All workers have left."
	}
	var edits []edit
	for _, c := range s.Edits {
		e := edit{ID: c.ID, Summary: c.Summary, Reason: c.Reason, Fate: string(c.Fate)}
		if s.State != journal.Done {
			e.Before, e.After = c.Before, c.After
		}
		edits = append(edits, e)
	}
	s.Detail, s.Seats = nil, nil
	return encode(struct {
		Next string `json:"next"`
		report.Summary
		Edits []edit `json:"edits,omitempty"`
	}{next, s, edits})
}

// status renders the run as an ended job left it.
func (j *job) status() (string, error) {
	var s report.Summary
	if err := j.decode(&s); err != nil {
		return "", err
	}
	return page(status(s, nil), 1, "wait")
}

func running(run string) string {
	return encode(map[string]any{"next": waitOn, "run": run, "state": journal.Running})
}

func encode(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // all of it came from JSON
	}
	return b.String()
}
