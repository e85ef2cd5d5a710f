package consensus

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"deliberate/internal/evidence"
	"deliberate/internal/run/runtest"
)

const (
	plan     = "# Retry jobs\n\n## Tasks\n\n### 1. Retry\nFiles: queue.go\nTry five times.\nVerify: go test\n"
	thorough = plan + "\n## Pre-mortem\n1. A storm.\n2. A loop.\n3. A loss.\n\n## Test Plan\n- **Unit:** a\n- Integration: b\n- E2E: c\n- Observability: d\n"
)

var (
	limit = []evidence.Citation{{At: "queue.go:1", Quote: "const MaxAttempts = 3"}}
	cron  = Alternative{"Cron sweep", "Sweep failures each minute.", "Simpler, and slower."}
)

func draft(text string) Draft {
	return Draft{[]Claim{{"There is a limit.", limit}}, text, ADR{"Retry in the queue.", "It owns jobs.", "More load."}}
}

func finds(severity, problem string) Remarks {
	return Remarks{Summary: "Read it.", Findings: []Fault{{severity, "Task 1", problem, "Mend it.", limit}}}
}

func rules(id, status string) Remarks {
	return Remarks{Summary: "Read the diff.", Rulings: []Ruling{{id, status, "Because."}}}
}

func declines(id string) Revision {
	return Revision{Responses: []Response{{id, declined, "It is so."}}}
}

func fixes(id, before, after string) Revision {
	return Revision{Responses: []Response{{id, fixed, "Done."}}, Edits: []Edit{{before, after}}}
}

var sound = Remarks{Summary: "Sound."}

func start(t *testing.T, in Input) *runtest.Script {
	in.Task, in.Path, in.Agent = "Retry failed jobs", "docs/plans/retry.md", []string{"codex"}
	return runtest.Start(t, Protocol, in, runtest.World{Files: map[string]string{"queue.go": "const MaxAttempts = 3\n"}})
}

func drafted(t *testing.T, in Input) *runtest.Script {
	s := start(t, in)
	s.Answer(Planner, draft(plan))
	return s
}

func has(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if want, lacks := strings.CutPrefix(want, "!"); strings.Contains(text, want) == lacks {
			t.Errorf("holding %q is %t in:\n%s", want, lacks, text)
		}
	}
}

func TestApprovalBelongsToTheExactTextReviewed(t *testing.T) {
	s := drafted(t, Input{})
	s.Answer(Architect, Assessment{sound, "approved"})
	s.Answer(Critic, Critique{cron, finds("high", "Five is too many."), "revise"})
	s.Answer(Planner, fixes("C1", "five", "three"))
	s.Answer(Architect, Assessment{sound, "approved"})
	s.Answer(Critic, Critique{cron, rules("C1", resolved), "approve"})
	want := strings.Replace(plan, "five", "three", 1)
	if r := s.Result; !s.Done() || r.Outcome != Approved || r.Blocks || r.Outputs[0].Text != want {
		t.Fatalf("result: %+v", r)
	}
	has(t, s.Record(), fmt.Sprintf("%x", sha256.Sum256([]byte(want))), "## Decision\n\nRetry in the queue.", "## Alternatives considered\n\n- **Cron sweep.**", "## Open Findings\n\n_None._")
	has(t, strings.Join(s.Result.Next[0].Command, " "), "codex Carry out the plan in {output}")
}

func TestEveryVerdictButApprovalReturnsToThePlanner(t *testing.T) {
	for _, verdict := range []string{"concerns", "rejected", "revise", "reject"} {
		s := drafted(t, Input{})
		if verdict == "concerns" || verdict == "rejected" {
			s.Answer(Architect, Assessment{finds("high", "Too many."), verdict})
		} else {
			s.Answer(Architect, Assessment{sound, "approved"})
			s.Answer(Critic, Critique{cron, finds("high", "Too many."), verdict})
		}
		has(t, s.Keys()+s.Request(Planner).Prompt, "i2/planner", "Too many.", "Checked: queue.go:1")
	}
}

func TestTheCriticMustOfferAnAlternative(t *testing.T) {
	s := drafted(t, Input{})
	s.Answer(Architect, Assessment{sound, "approved"})
	s.Refused(Critic, Critique{Remarks: sound, Verdict: "approve"}, "alternative")
	s.Fail(Critic, Critique{Remarks: sound, Verdict: "approve"})
	if s.Stall == "" || len(s.Result.Outputs) > 0 {
		t.Fatalf("a refused approval counted: %+v", s.Result)
	}
	has(t, s.Record(), "No verdict", "!**approved**")
	s.Retry()
	s.Answer(Critic, Critique{cron, sound, "approve"})
	has(t, s.Record(), "**approved**")
}

func TestTheCriticSeesTheArchitectUnlessBlind(t *testing.T) {
	for blind, want := range map[bool]string{false: "A small point.", true: "!A small point."} {
		s := drafted(t, Input{BlindCritic: blind})
		s.Answer(Architect, Assessment{finds("low", "A small point."), "approved"})
		has(t, s.Request(Critic).Prompt, want, "Try five times.")
	}
}

// deadlock plays until the critic's only turn, in the last iteration.
func deadlock(t *testing.T) *runtest.Script {
	s := drafted(t, Input{})
	s.Answer(Architect, Assessment{finds("high", "Too many."), "concerns"})
	for range maxIterations - 1 {
		s.Answer(Planner, declines("A1"))
		s.Answer(Architect, Assessment{rules("A1", open), "concerns"})
	}
	return s
}

func TestAfterFiveIterationsTheUserGetsThePlanAndItsOpenFindings(t *testing.T) {
	s := deadlock(t)
	s.Answer(Critic, Critique{cron, finds("critical", "It loops."), "reject"})
	if !s.Done() || s.Result.Outcome != Unapproved || !s.Result.Blocks {
		t.Fatalf("result: %+v", s.Result)
	}
	has(t, s.Result.Outputs[0].Text, "Not approved", plan, "C1 (critical)", "A1 (high)")
	has(t, strings.Join(s.Result.Next[0].Command, " "), "!codex")
}

func TestTheCriticDecidesAndTheArchitectsDissentStays(t *testing.T) {
	s := deadlock(t)
	s.Answer(Critic, Critique{cron, Remarks{Summary: "All agree."}, "approve"})
	has(t, s.Record(), "**approved**", "The architect did not approve", "## Open Findings\n\n- **A1**")
}

func TestFindingsKeepTheirIDsAndAReReviewGetsOnlyTheDiff(t *testing.T) {
	s := drafted(t, Input{})
	s.Answer(Architect, Assessment{finds("high", "Too many."), "concerns"})
	s.Answer(Planner, fixes("A1", "five", "four"))
	has(t, s.Request(Architect).Prompt, "Finding A1", "+Try four times.", "!# Retry jobs", "!Retry in the queue.")
	again := finds("low", "No jitter.")
	s.Refused(Architect, Assessment{again, "approved"}, "no entry for A1")
	again.Rulings = rules("A1", open).Rulings
	s.Answer(Architect, Assessment{again, "concerns"})
	has(t, s.Request(Planner).Prompt, "Finding A1", "kept open", "Finding A2")
}

func TestAVerdictMustAgreeWithItsFindings(t *testing.T) {
	for want, answer := range map[string]Assessment{
		"cannot approve":        {finds("high", "Too many."), "approved"},
		"needs an open finding": {sound, "concerns"},
		"verdict must be":       {Remarks{Summary: "I approve."}, ""},
		"severities":            {finds("grave", "Too many."), "concerns"},
		"not a finding":         {rules("C1", resolved), "approved"},
	} {
		drafted(t, Input{}).Refused(Architect, answer, want)
	}
}

func TestThePlannerAnswersEachFindingWithExactEdits(t *testing.T) {
	for want, answer := range map[string]Revision{
		"no entry for A1":         {},
		"nothing was edited":      {Responses: fixes("A1", "", "").Responses},
		"not in the current text": fixes("A1", "six", "three"),
		`"Verify:"`:               fixes("A1", "Verify: go test", "Hope."),
	} {
		s := drafted(t, Input{})
		s.Answer(Architect, Assessment{finds("high", "Too many."), "concerns"})
		s.Refused(Planner, answer, want)
	}
}

func TestADraftNeedsNumberedTasksAndCheckedFacts(t *testing.T) {
	invented, bare := draft(plan), draft(plan)
	invented.Facts[0].Evidence, bare.Facts = []evidence.Citation{{At: "queue.go:1", Quote: "const MaxAttempts = 9"}}, nil
	for want, answer := range map[string]Draft{"## Tasks": draft("# Plan\n```\n" + plan + "```\n"), "does not hold": invented, "facts is empty": bare} {
		start(t, Input{}).Refused(Planner, answer, want)
	}
	start(t, Input{Greenfield: true}).Answer(Planner, bare)
	start(t, Input{}).Answer(Planner, draft("# Plan\n## Tasks\n1. Retry.\n   - **Files:** `a.go`\n   - **Verify:** `make`\n2. Log. Files: b.go. Verify: make\n## Risks\n- None.\n"))
}

func TestDeliberateRequiresAPreMortemAndATestPlanToTheEnd(t *testing.T) {
	s := start(t, Input{Deliberate: true})
	s.Refused(Planner, draft(plan), "Pre-mortem")
	s.Refused(Planner, draft(strings.Replace(thorough, "E2E: c", "E2E:", 1)), "e2e")
	s.Answer(Planner, draft(thorough))
	s.Answer(Architect, Assessment{finds("high", "Unlikely."), "concerns"})
	s.Refused(Planner, fixes("A1", "3. A loss.\n", ""), "3 scenarios")
}
