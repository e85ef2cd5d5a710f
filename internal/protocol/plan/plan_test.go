package plan

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"deliberate/internal/evidence"
	"deliberate/internal/journal"
	"deliberate/internal/protocol/consult"
	"deliberate/internal/report"
	"deliberate/internal/run/runtest"
)

var checks = []Check{{"go test ./...", "All pass."}}

func start(t *testing.T, milestone string) *runtest.Script {
	return runtest.Start(t, Protocol, Input{Task: Task{Milestone: milestone}, Path: "chosen.md"}, runtest.World{})
}

// headings returns those of the plan that a finished run writes.
func headings(t *testing.T, s *runtest.Script) string {
	out := s.Result.Outputs[0]
	text, err := report.Record(*out.Protocol, nil, journal.Stop{Result: out.Result})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(regexp.MustCompile(`(?m)^#.*`).FindAllString(string(text), -1), "|")
}

func sequence() Sequence {
	return Sequence{Title: "T", Frame: Frame{Goal: "G\n## Forged"}, Steps: []Step{{Change: "C", Why: "W"}}, Checks: checks}
}

// milestone makes a task of each file, and a group of each list.
func milestone(groups ...[]string) Milestone {
	m := Milestone{Frame: Frame{Goal: "G"}, Checks: checks, Success: []string{"S"}, Groups: make([]Group, len(groups))}
	for i, files := range groups {
		for _, file := range files {
			m.Groups[i].Tasks = append(m.Groups[i].Tasks, Work{Name: "N", Changes: []Change{{file, "W"}}, Verify: "make"})
		}
	}
	return m
}

func TestAPlanHasExactlyItsSevenSectionsWhateverTheSeatWrites(t *testing.T) {
	s := start(t, "")
	s.Answer(Seat, sequence())
	want := "# T|## Goal|## Context / assumptions|## Constraints|## Steps|## Tests / checks|## Risks|## Open questions"
	if got := headings(t, s); got != want {
		t.Errorf("got %s", got)
	}
}

func TestTheModelNeverChoosesThePath(t *testing.T) {
	s := start(t, "")
	if req := s.Request(Seat); strings.Contains(req.Brief+req.Prompt, "chosen.md") {
		t.Error("the seat is told the path")
	}
	s.Refused(Seat, `{"title": "T", "path": "mine.md"}`, "path")
	s.Answer(Seat, sequence())
	if got := s.Result.Outputs[0].Path; got != "chosen.md" {
		t.Errorf("got %s", got)
	}
}

func TestAPlanWithoutStepsOrChecksIsNotWritten(t *testing.T) {
	s, bare := start(t, ""), sequence()
	bare.Checks = nil
	s.Refused(Seat, bare, "checks is empty")
	bare.Checks, bare.Steps = checks, nil
	s.Fail(Seat, bare)
	if s.Done() || len(s.Result.Outputs) > 0 || !strings.Contains(s.Record(), "No plan was written") {
		t.Errorf("got %+v", s.Result)
	}
}

func TestTasksOfOneGroupChangeNoCommonFile(t *testing.T) {
	for _, same := range []string{"pkg/a.go", "./pkg/a.go", `pkg\A.go`, "pkg/"} {
		start(t, "m").Refused(Seat, milestone([]string{"pkg/a.go", "b.go", same}), "tasks 1.A and 1.C run in parallel")
	}
	shared := milestone([]string{"a.go", "a_test.go"})
	shared.Groups[0].Tasks[0].Tests = []Change{{"a_test.go", "W"}}
	start(t, "m").Refused(Seat, shared, "both touch a_test.go")
	for _, evasion := range []string{"pkg/*.go", "b.go, pkg/a.go", "pkg/a.go:12", "x/../pkg/a.go"} {
		start(t, "m").Refused(Seat, milestone([]string{"pkg/a.go", evasion}), "task 1.B: ")
	}
}

func TestEveryTaskNamesACommand(t *testing.T) {
	m := milestone([]string{"a.go"})
	m.Groups[0].Tasks[0].Verify = " "
	start(t, "m").Refused(Seat, m, "verify command")
}

func TestAMilestoneKeepsTheHeadingsOfItsFormat(t *testing.T) {
	s := start(t, "m")
	s.Answer(Seat, milestone([]string{"a.go", "a.go.txt"}, []string{"a.go"}))
	want := "# Technical Plan: m|## 🔍 Analysis & Context|## 📋 Task Execution (Parallel Groups)|" +
		"### Group 1 (Parallel Execution - Independent Tasks)|### Group 2 (Sequential Execution - Depends on Group 1)|" +
		"## 📝 Step-by-Step Implementation Details|### Prerequisites|#### Task 1.A|#### Task 1.B|#### Task 2.A|" +
		"### 🧪 Global Testing Strategy|## 🎯 Success Criteria"
	if got := headings(t, s); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAStruckFindingIsNoPartOfThePlanThatScriptsGet(t *testing.T) {
	s := runtest.Start(t, Protocol, Input{}, runtest.World{Files: map[string]string{"a.go": "const Limit = 3\n"}})
	plan := sequence()
	plan.Findings = []consult.Finding{
		{Fact: "True.", Evidence: []evidence.Citation{{At: "a.go:1", Quote: "const Limit = 3"}}},
		{Fact: "False.", Evidence: []evidence.Citation{{At: "a.go:1", Quote: "const Limit = 5"}}},
	}
	s.Fail(Seat, plan)
	detail, err := json.Marshal(s.Result.Detail)
	if err != nil || !s.Done() || strings.Contains(string(detail), "Limit = 5") {
		t.Errorf("got %s, %v", detail, err)
	}
}
