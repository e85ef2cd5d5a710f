// Package runtest plays a protocol against scripted answers, with no engine.
// Answers are judged as in a real run, against a small repository.
package runtest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"deliberate/internal/evidence"
	"deliberate/internal/journal"
	"deliberate/internal/repo"
	"deliberate/internal/repo/repotest"
	"deliberate/internal/report"
	"deliberate/internal/run"
)

// Model is the name under which records list every scripted seat.
const Model = "scripted"

// A World is what seats can cite.
type World struct {
	Files    map[string]string // path to content
	Artifact repo.Mount
	// Territories confines seats, by name. The others may cite everything.
	Territories map[string]repo.Territory
}

// A Script is one run. Its State is replayed after every step, and a step that
// the run does not allow ends the test.
type Script struct {
	run.State

	t        testing.TB
	protocol run.Protocol
	world    World
	repo     *repo.Repo
	log      *journal.Log
	refused  map[string][]run.Answer // by key
}

// Start plays p on input as far as its first requests.
func Start(t testing.TB, p run.Protocol, input any, w World) *Script {
	t.Helper()
	s := &Script{t: t, protocol: p, world: w, refused: map[string][]run.Answer{}}
	raw, err := json.Marshal(input)
	if err != nil {
		t.Fatal(err)
	}
	start := journal.Start{Protocol: p.Name, Artifact: journal.Artifact{Mount: w.Artifact}, Input: raw}
	s.log, s.repo = journal.Imagine(start), repotest.New(t, w.Files, start.AllMounts()...)
	s.replay()
	return s
}

// History returns all that the protocol has been told.
func (s *Script) History() run.History { return s.log.History }

// Keys returns the keys of the pending requests, joined by spaces.
func (s *Script) Keys() string {
	var keys []string
	for _, req := range s.Pending {
		keys = append(keys, req.Key)
	}
	return strings.Join(keys, " ")
}

// Request returns the first pending request to seat.
func (s *Script) Request(seat string) run.Request {
	s.t.Helper()
	i := slices.IndexFunc(s.Pending, func(req run.Request) bool { return req.Seat == seat })
	if i < 0 {
		s.t.Fatalf("nothing is asked of %s; pending: %q, after:\n%s", seat, s.Keys(), strings.Join(s.Lines, "\n"))
	}
	return s.Pending[i]
}

// Try makes one attempt at seat's request, and returns why it was refused. A
// string is the seat's own text; any other answer is written as JSON.
func (s *Script) Try(seat string, answer any) (problems []string) {
	s.t.Helper()
	req := s.Request(seat)
	code := s.repo
	if req.Artifact != "" {
		code = code.WithText(s.world.Artifact.Path, req.Artifact)
	}
	checker := evidence.Checker{View: code.View(s.world.Territories[seat]), Artifact: s.world.Artifact.Path}
	a, final, err := req.Judge(s.text(answer), s.refused[req.Key], run.ChecksOf(s.t.Context(), checker, ""))
	if err != nil {
		s.t.Fatal(err)
	}
	s.log.Entries = append(s.log.Entries, journal.Entry{Seat: seat, Key: req.Key, Reply: &journal.Reply{Model: Model}})
	if final {
		s.log.History.Answers[req.Key] = a
		s.replay()
	} else {
		s.refused[req.Key] = append(s.refused[req.Key], a)
	}
	return a.Problems
}

// Answer gives an answer that must be taken.
func (s *Script) Answer(seat string, answer any) {
	s.t.Helper()
	if problems := s.Try(seat, answer); len(problems) > 0 {
		s.t.Fatalf("the answer of %s was refused:\n%s", seat, strings.Join(problems, "\n"))
	}
}

// Refused makes one attempt, which must be refused for a reason that holds want.
func (s *Script) Refused(seat string, answer any, want string) {
	s.t.Helper()
	if problems := s.Try(seat, answer); len(problems) == 0 || !strings.Contains(strings.Join(problems, "\n"), want) {
		s.t.Fatalf("the answer of %s has the problems %q, want one with %q", seat, problems, want)
	}
}

// Fail repeats a bad answer until the seat has no repair left.
func (s *Script) Fail(seat string, answer any) {
	s.t.Helper()
	for range run.MaxRepairs + 1 - len(s.refused[s.Request(seat).Key]) {
		s.Refused(seat, answer, "")
	}
}

// Lose makes the model of an optional seat fail.
func (s *Script) Lose(seat string) {
	s.t.Helper()
	req := s.Request(seat)
	if !req.Optional {
		s.t.Fatalf("%s is not optional, so its failure would stop the run", req.Key)
	}
	s.log.History.Answers[req.Key] = run.Answer{Digest: req.Digest, Failure: "seat " + seat + " (" + Model + "): the provider failed"}
	s.replay()
}

// Decide gives the user's word on a choice or an edit.
func (s *Script) Decide(id, option, because string) {
	s.t.Helper()
	s.log.History.Take(run.Decision{ID: id, Option: option, Because: because, Asked: s.Asks(id)})
	s.replay()
}

// Retry resumes a run that has stalled.
func (s *Script) Retry() {
	s.t.Helper()
	if s.Stall == "" {
		s.t.Fatalf("the run has not stalled; pending: %q", s.Keys())
	}
	s.log.History.Retries++
	s.replay()
}

// Done reports whether the protocol has finished.
func (s *Script) Done() bool { return len(s.Pending)+len(s.Choices) == 0 && s.Stall == "" }

// Record renders the record of the run, were it to stop here.
func (s *Script) Record() string {
	s.t.Helper()
	result := *s.Result
	stop := journal.Stop{State: journal.Stopped, Result: &result, Choices: s.Choices}
	switch {
	case s.Done():
		stop.State, stop.Applied = journal.Done, len(result.Edits()) > 0
	case len(s.Choices) > 0:
		stop.State = journal.Waiting
	default:
		result.Outcome, result.Reason = run.Inconclusive, s.Stall
	}
	record, err := report.Record(s.protocol, s.log, stop)
	if err != nil {
		s.t.Fatal(err)
	}
	return string(record)
}

func (s *Script) replay() {
	s.t.Helper()
	var err error
	if s.State, err = run.Replay(s.protocol, s.log.History); err != nil {
		s.t.Fatal(err)
	}
}

func (s *Script) text(value any) string {
	s.t.Helper()
	if text, ok := value.(string); ok {
		return text
	}
	data, err := json.Marshal(value)
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}
