package validate

import (
	"fmt"
	"strings"
	"testing"

	"deliberate/internal/evidence"
	"deliberate/internal/repo"
	"deliberate/internal/run/runtest"
)

const plan = "# Retry\n1. Call Queue.Dispatch.\n2. Allow five attempts.\n"

var (
	step1    = evidence.Citation{At: "plan.md:2", Quote: "Call Queue.Dispatch"}
	step2    = evidence.Citation{At: "plan.md:3", Quote: "Allow five attempts"}
	schedule = evidence.Citation{At: "queue.go:1", Quote: "func Schedule()"}
	limit    = evidence.Citation{At: "limit.go:1", Quote: "const Max = 3"}

	method   = charge("no-dispatch", "Step 1", step1, schedule)
	attempts = charge("over-limit", "Step 2", step2, limit)
	nothing  = Attack{Passed: []Check{{"The limit exists.", []evidence.Citation{limit}}}}
)

func charge(id, step string, cited ...evidence.Citation) Charge {
	return Charge{ID: id, Step: step, Category: "other", Failure: "It fails: " + id, Evidence: cited, Confidence: High, Severity: High, Fix: "Mend it."}
}

func finds(charges ...Charge) Attack { return Attack{Findings: charges} }

func (c Charge) with(change func(*Charge)) Charge {
	change(&c)
	return c
}

func start(t *testing.T, changes ...func(*Input)) *runtest.Script {
	in := Input{Artifact: Artifact{Subject: Plan, Title: "Retry", Name: "plan.md", Text: plan}, Gate: Majority, FailOn: High, Seats: Panel(1)}
	for _, change := range changes {
		change(&in)
	}
	return runtest.Start(t, Protocol, in, runtest.World{
		Files:    map[string]string{"queue.go": "func Schedule() {}\n", "limit.go": "const Max = 3\n"},
		Artifact: repo.Mount{Path: "plan.md", Text: plan},
	})
}

func answer(s *runtest.Script, answers ...any) *runtest.Script {
	for i, a := range answers {
		s.Answer(Panel(1).Skeptics[i], a)
	}
	return s
}

func account(s *runtest.Script) *Account { return s.Result.Detail.(*Account) }

// expect compares the findings, each written as "id votes confirmed status".
func expect(t *testing.T, s *runtest.Script, want ...string) {
	t.Helper()
	var got []string
	for _, f := range account(s).Findings {
		got = append(got, fmt.Sprint(f.ID, " ", f.Votes, " ", f.Confirmed, " ", f.Status))
	}
	if !s.Done() || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("findings are %q, want %q; pending: %q", got, want, s.Keys())
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestSkepticsGetOnePromptBlindAndAtOnce(t *testing.T) {
	s := start(t)
	first := s.Request("skeptic-1")
	s.Answer("skeptic-1", finds(method))
	for _, seat := range []string{"skeptic-2", "skeptic-3"} {
		if req := s.Request(seat); req.Brief != first.Brief || req.Prompt != first.Prompt {
			t.Errorf("%s gets another prompt", seat)
		}
	}
}

func TestEachGateConfirmsAtItsVotesAndNothingIsDropped(t *testing.T) {
	for gate, want := range map[Gate][2]bool{AnyOne: {true, true}, Majority: {true, false}, Unanimous: {false, false}} {
		s := answer(start(t, func(in *Input) { in.Gate = gate }), finds(method, attempts), finds(method), nothing)
		expect(t, s, fmt.Sprint("no-dispatch 2 ", want[0], " new"), fmt.Sprint("over-limit 1 ", want[1], " new"))
		holds(t, s.Record(), "It fails: over-limit")
		holds(t, strings.Join(s.Result.Summary, "\n"), "It fails: over-limit")
		if s.Result.Blocks != want[0] || s.Result.Text != "" {
			t.Errorf("under %s, blocks is %t and the text is %q", gate, s.Result.Blocks, s.Result.Text)
		}
	}
}

func TestOneStepAndTheSameLinesAreOneFaultWhateverTheSlug(t *testing.T) {
	expect(t, answer(start(t), finds(method), finds(charge("wrong-name", "1", step1, schedule)), nothing), "no-dispatch 2 true new")
}

func TestTheClerkIsAskedOnlyAboutDoubtfulPairs(t *testing.T) {
	for same, want := range map[string][]string{
		`["P1"]`: {"no-dispatch 2 true new", "over-limit 1 false new"},
		`[]`:     {"no-dispatch 1 false new", "vague 1 false new", "over-limit 1 false new"},
	} {
		s := answer(start(t), finds(method), finds(charge("vague", "Step 1", step1)), finds(attempts))
		if prompt := s.Request("clerk").Prompt; strings.Contains(prompt, "over-limit") || strings.Contains(prompt, "P2") {
			t.Errorf("the clerk is shown too much:\n%s", prompt)
		}
		s.Refused("clerk", `{"same": ["P2"]}`, "no pair")
		s.Answer("clerk", `{"same": `+same+`}`)
		expect(t, s, want...)
	}
}

func TestASkepticHasOneVoteOnAFault(t *testing.T) {
	s := answer(start(t), finds(method, charge("again", "Step 1", step1, schedule)), finds(charge("third", "Step 1", step1, schedule)), nothing)
	s.Answer("clerk", Matches{[]string{"P1", "P2"}})
	expect(t, s, "no-dispatch 2 true new", "again 1 false new")
}

func TestOneSlugForTwoFaultsIsNoAgreement(t *testing.T) {
	s := answer(start(t), finds(method), finds(attempts.with(func(c *Charge) { c.ID = method.ID })), nothing)
	s.Answer("clerk", Matches{[]string{}})
	expect(t, s, "no-dispatch 1 false new", "no-dispatch-2 1 false new")
}

func TestSeverityIsTheModeAndATieGoesUp(t *testing.T) {
	for want, levels := range map[Severity][]Severity{Low: {High, Low, Low}, Medium: {Low, Medium}, High: {Medium, High, Low}} {
		if got := mode(levels); got != want {
			t.Errorf("mode of %v is %s, want %s", levels, got, want)
		}
	}
}

func TestOnlyAConfirmedFindingAtTheThresholdBlocks(t *testing.T) {
	medium := finds(method.with(func(c *Charge) { c.Severity = Medium }))
	for failOn, want := range map[Severity]bool{Low: true, Medium: true, High: false, Never: false} {
		if s := answer(start(t, func(in *Input) { in.FailOn = failOn }), medium, medium, finds(attempts)); s.Result.Blocks != want {
			t.Errorf("with --fail-on %s, blocks is %t", failOn, !want)
		}
	}
}

func TestTheFirstDominoIsTheMostNominatedAndComesFirst(t *testing.T) {
	names := func(id string) Attack { return Attack{Findings: []Charge{method, attempts}, FirstDomino: id} }
	s := answer(start(t), names(method.ID), names(attempts.ID), names(attempts.ID))
	expect(t, s, "over-limit 3 true new", "no-dispatch 3 true new")
	holds(t, s.Record(), "| First domino | `over-limit` |")
}

func TestFindingsAndCleanPassesNeedEvidence(t *testing.T) {
	for want, a := range map[string]any{
		"holds no JSON":         "Looks fine to me.",
		"must show what you":    Attack{},
		"has no evidence":       finds(charge("bare", "Step 1")),
		"does not hold":         finds(charge("invented", "Step 1", step1, evidence.Citation{At: "queue.go:1", Quote: "func Enqueue()"})),
		"cite the words of":     finds(charge("no-place", "Step 1", schedule)),
		"cite the code":         finds(charge("unread", "Step 1", step1).with(func(c *Charge) { c.Category = falseAssumption })),
		"severity must be":      finds(method.with(func(c *Charge) { c.Severity = Critical })),
		"first_domino must be":  Attack{Findings: []Charge{method}, FirstDomino: "other"},
		"id to another finding": finds(method, method),
	} {
		start(t).Refused("skeptic-1", a, want)
	}
}

func TestARefusedSkepticHasNoVoteButItsSoundFindingsAreShown(t *testing.T) {
	s := answer(start(t), finds(method), nothing)
	s.Fail("skeptic-3", finds(method, attempts, charge("bare", "Step 3")))
	expect(t, s, "no-dispatch 1 false new", "over-limit 0 false new")
}

func TestTooFewSkepticsIsNoVerdict(t *testing.T) {
	s := answer(start(t, func(in *Input) { in.Gate = AnyOne }), nothing)
	s.Lose("skeptic-2")
	s.Lose("skeptic-3")
	holds(t, s.Record(), "No verdict: no quorum", "**inconclusive**")
	s.Retry()
	if want := "attack/skeptic-2-2 attack/skeptic-3-2"; s.Keys() != want {
		t.Errorf("resuming asks %q, want %q", s.Keys(), want)
	}
}

func TestACleanReportKeepsEverySection(t *testing.T) {
	s := answer(start(t), nothing, nothing, nothing)
	holds(t, s.Record(), "# Plan Adversarial Review — Retry", "## Verdict", "## Confirmed Findings (≥ 2 votes)\n\n_None._",
		"## Unconfirmed (FYI · 1 vote)\n\n_None._", "## Checks That Passed\n\n- The limit", "## Actions Taken\n\n_None._")
}

func second(t *testing.T) *runtest.Script {
	earlier := account(answer(start(t), finds(method), finds(method), nothing)).Standing()
	return start(t, func(in *Input) { in.Earlier = &Earlier{"run 1", earlier} })
}

func TestARepeatedFindingKeepsItsIdAndItsConfirmation(t *testing.T) {
	s := second(t)
	if req := s.Request("skeptic-1"); strings.Contains(req.Brief+req.Prompt, method.ID) {
		t.Error("the skeptics are told of the earlier finding")
	}
	answer(s, finds(charge("renamed", "Step 1", step1, schedule)), finds(attempts), nothing)
	expect(t, s, "no-dispatch 2 true open", "over-limit 1 false new")
}

func TestSilenceDoesNotProveAFindingFixed(t *testing.T) {
	for want, looks := range map[Status][3]Status{
		Fixed: {Fixed, Fixed, Unverified}, Refuted: {Refuted, Refuted, Fixed}, Open: {Fixed, Open, Unverified}, Unverified: {Fixed, Unverified, Unverified},
	} {
		s := answer(second(t), nothing, nothing, nothing)
		s.Refused("skeptic-1", Recheck{[]Look{{ID: method.ID, Status: Fixed}}}, "cite what shows")
		for i, status := range looks {
			s.Answer(Panel(1).Skeptics[i], Recheck{[]Look{{method.ID, status, []evidence.Citation{step1}}}})
		}
		expect(t, s, "no-dispatch 2 true "+string(want))
		if s.Result.Blocks != (want == Open || want == Unverified) {
			t.Errorf("with a finding that is %s, blocks is %t", want, s.Result.Blocks)
		}
	}
}

func TestASpecHasItsOwnAttacksAndReport(t *testing.T) {
	s := start(t, func(in *Input) { in.Subject = Spec })
	holds(t, s.Request("skeptic-1").Prompt, "Malicious compliance")
	missing := charge("no-backoff", "Retry", evidence.Citation{At: "plan.md", Absent: "backoff"})
	s.Refused("skeptic-1", finds(missing), "interpretation")
	missing.Interpretation = "Retry at once."
	holds(t, answer(s, finds(missing), finds(missing), nothing).Record(),
		"# Spec Adversarial Review", "**Clause:** `<MISSING>`", "**Malicious reading:** Retry at once.", "**Tightening:**", "## Attacks That Failed")
}

func TestAClaimAboutADiffFailsOnTwoRefutations(t *testing.T) {
	s := start(t, func(in *Input) {
		in.Subject, in.Diff, in.Claims = Implementation, &repo.Diff{Range: "a...b"}, []string{"It retries.", "It stops."}
	})
	s.Refused("skeptic-1", nothing, "2 rulings")
	rules := func(verdicts ...string) Attack {
		a := nothing
		for _, v := range verdicts {
			a.Claims = append(a.Claims, Ruling{v, "I traced it.", []evidence.Citation{limit}})
		}
		return a
	}
	answer(s, rules("refuted", "holds"), rules("refuted", "refuted"), rules("holds", "holds"))
	holds(t, s.Record(), "## Failed Claims", "**fails** (2 refute, 1 hold): It retries.", "**survives** (1 refute, 2 hold): It stops.")
	if !s.Result.Blocks {
		t.Error("a failed claim does not block")
	}
}
