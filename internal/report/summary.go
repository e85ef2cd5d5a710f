package report

import (
	"deliberate/internal/doc"
	"deliberate/internal/journal"
	"deliberate/internal/run"
)

// A Summary is a run as scripts see it. Its paths are absolute.
type Summary struct {
	Run      string        `json:"run"`
	Dir      string        `json:"dir"`
	Protocol string        `json:"protocol"`
	State    journal.State `json:"state"`
	Outcome  string        `json:"outcome"` // empty until there is one
	Record   string        `json:"record"`  // empty until there is one
	Reason   string        `json:"reason,omitempty"`
	Blocks   bool          `json:"blocks,omitempty"`
	Notes    []string      `json:"notes,omitempty"`
	Summary  []string      `json:"summary,omitempty"`
	Files    []string      `json:"files,omitempty"` // written besides the record

	Causes  []string     `json:"causes,omitempty"`  // when stopped
	Hosts   []string     `json:"hosts,omitempty"`   // when waiting for host seats
	Choices []run.Choice `json:"choices,omitempty"` // when waiting for the user

	Artifact string       `json:"artifact,omitempty"`
	Applied  bool         `json:"applied"`
	Beside   string       `json:"beside,omitempty"`
	Diff     string       `json:"diff,omitempty"`
	Text     string       `json:"text,omitempty"` // the result for an artifact from stdin
	Size     *Size        `json:"size,omitempty"`
	Edits    []run.Change `json:"edits,omitempty"`
	Detail   any          `json:"detail,omitempty"`

	Seconds float64           `json:"seconds"`
	Spend   journal.Spend     `json:"spend"`
	Seats   []journal.Sitting `json:"seats,omitempty"`
}

// Size is the artifact's length before and after, in bytes of UTF-8.
type Size struct {
	Before int `json:"before"`
	After  int `json:"after"`
}

// Summarise returns where a run stands. It needs no replay, so it works on the
// runs of every release.
func Summarise(log *journal.Log) Summary {
	stop, artifact := log.Status(), log.Start.Artifact
	s := Summary{
		Run: log.ID(), Dir: log.Dir, Protocol: log.Start.Protocol, State: stop.State, Record: log.Abs(stop.Record),
		Causes: stop.Causes, Hosts: stop.Hosts, Choices: stop.Choices,
		Artifact: log.Abs(artifact.File), Applied: stop.Applied, Beside: log.Abs(stop.Beside),
		Seconds: log.Elapsed.Seconds(), Spend: log.Spend, Seats: log.Sittings(),
	}
	for _, file := range stop.Files {
		s.Files = append(s.Files, log.Abs(file))
	}
	r := stop.Result
	if r == nil {
		return s
	}
	s.Outcome, s.Reason, s.Blocks, s.Notes, s.Edits, s.Detail = r.Outcome, r.Reason, r.Blocks, r.Notes, r.Changes, r.Detail
	s.Summary = r.Summary
	if r.Text != "" {
		s.Diff, s.Size = doc.Diff(artifact.Name(), artifact.Text, r.Text), &Size{len(artifact.Text), len(r.Text)}
		if artifact.File == "" {
			s.Text = r.Text
		}
	}
	return s
}
