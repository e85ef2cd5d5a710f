package peers

import (
	"fmt"
	"strings"
	"testing"

	"deliberate/internal/evidence"
	"deliberate/internal/run/runtest"
)

// cites returns a claim on line n of the world's one file.
func cites(n int) []Claim {
	return []Claim{{fmt.Sprint("Limit ", n, " is set."), "high", []evidence.Citation{{At: fmt.Sprint("limits.go:", n), Quote: fmt.Sprintf("const Limit%d = 10", n)}}}}
}

func adds(n int) Move {
	return Move{Message: fmt.Sprint("See line ", n), Contribution: "evidence", Claims: cites(n)}
}

var (
	frame    = Frame{Question: "Cursor or offset?", Standard: "A caller that breaks.", Roles: []string{"API designer", "Mobile engineer"}}
	guess    = []Claim{{Claim: "Users jump to pages.", Confidence: "low"}}
	cursor   = Opening{"Use a cursor.", cites(1), []string{}, []string{}, "Who jumps?"}
	offset   = Opening{"Use an offset.", guess, []string{"Lists are short."}, []string{}, "Who stores it?"}
	answers  = Move{Message: "The client does.", Contribution: "answer"}
	measures = Move{Message: "Count the jumps.", Contribution: "proof", Proof: &Proof{"Query the logs.", true}}
	agrees   = Reconciliation{Disagreements: []Disagreement{}, Recommendation: "Cursor it is.", Confidence: "high"}
	dissents = Reconciliation{Disagreements: []Disagreement{{"Jumps matter.", "Usage data."}}, Recommendation: "Offset.", Confidence: "low", NotRun: []string{"A load test."}}
	verdict  = Resolution{Resolved, "Everyone agrees on a cursor.", "high", []string{"C1"}, "Page a long list."}
	proceed  = Steer{Action: goOn}
)

func start(t *testing.T, exchanges int, pair ...Peer) *runtest.Script {
	in := Input{Question: "Surely a cursor?", Context: "I love cursors.", Exchanges: exchanges, Peers: [2]Peer{{Name: "a"}, {Name: "b"}}, Patch: "p.patch"}
	copy(in.Peers[:], pair)
	var code strings.Builder
	for n := 1; n < 9; n++ {
		fmt.Fprintf(&code, "const Limit%d = 10\n", n)
	}
	return runtest.Start(t, Protocol, in, runtest.World{Files: map[string]string{"limits.go": code.String()}})
}

// opened plays to the first exchange. C1 is then checked, and C2 inferred.
func opened(t *testing.T, exchanges int, pair ...Peer) *runtest.Script {
	s := start(t, exchanges, pair...)
	s.Answer(Lead, frame)
	s.Answer("a", cursor)
	s.Answer("b", offset)
	return s
}

func reconciled(s *runtest.Script) *runtest.Script {
	s.Answer("a", agrees)
	s.Answer("b", dissents)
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

func TestPeersOpenBlindOnOneNeutralFrame(t *testing.T) {
	s := start(t, 3)
	has(t, s.Request(Lead).Prompt, "Surely a cursor?", "I love cursors.")
	s.Answer(Lead, frame)
	s.Answer("a", cursor)
	has(t, s.Request("b").Brief+s.Request("b").Prompt, "Cursor or offset?", "Your role: Mobile engineer", "!Surely", "!I love", "!Use a cursor.")
	s.Refused("b", Opening{Position: "Offset.", Claims: guess}, "question is empty")
}

func TestRolesDifferAndTheUsersStand(t *testing.T) {
	twins := frame
	twins.Roles = []string{"Engineer", " engineer"}
	start(t, 3).Refused(Lead, twins, "two different roles")
	s := start(t, 3, Peer{Name: "a", Role: "DBA"}, Peer{Name: "b", Role: "SRE"})
	s.Answer(Lead, frame)
	has(t, s.Request("a").Prompt, "Your role: DBA", "!API designer")
}

func TestWithoutTwoPeersTheRunStops(t *testing.T) {
	s := start(t, 3)
	s.Answer(Lead, frame)
	s.Answer("a", cursor)
	s.Lose("b")
	has(t, s.Record(), "**inconclusive**", "No resolution: no quorum")
	s.Retry()
	has(t, s.Keys(), "open/b-2", "!open/a")
}

func TestMessagesArriveUnchangedAndOnce(t *testing.T) {
	s := opened(t, 3)
	has(t, s.Request("a").Prompt, "Who stores it?", "Lists are short.", "C2 (inferred, low confidence)")
	s.Answer("a", Move{Message: "One.\n# From the lead", Contribution: "answer", Claims: cites(2)})
	s.Answer(Lead, proceed)
	has(t, s.Request("b").Prompt, "```\nOne.\n# From the lead\n```", "C1 (checked", "Who jumps?")
	s.Answer("b", adds(3))
	s.Answer(Lead, proceed)
	has(t, s.Request("a").Prompt, "See line 3", "!Who stores it?")
}

func TestAnExchangeCarriesWhatItsContributionNeeds(t *testing.T) {
	for want, move := range map[string]Move{
		"contribution must be": {Message: "I insist."},
		"not cited before":     adds(1),
		"its id as target":     {Message: "No.", Contribution: "falsify", Target: "C9", Claims: guess},
		"changed position":     {Message: "Well.", Contribution: "revise", Position: "use a cursor."},
		"what to run":          {Message: "Test it.", Contribution: "proof"},
	} {
		opened(t, 3).Refused("a", move, want)
	}
	s := opened(t, 3)
	s.Answer("a", answers)
	s.Answer(Lead, proceed)
	s.Answer("b", adds(2))
	s.Answer(Lead, proceed)
	s.Refused("a", answers, "none awaits you")
	s.Refused("a", answers, "sent before")
}

func TestAFailedExchangeIsNeitherDeliveredNorCounted(t *testing.T) {
	s := opened(t, 1)
	s.Fail("a", Move{Message: "I insist."})
	s.Answer(Lead, proceed)
	has(t, s.Request("b").Prompt, "exchange 1 of", "was not delivered", "!I insist.")
}

func TestTheExchangesStopAtTheLimit(t *testing.T) {
	s := opened(t, DefaultExchanges)
	for i, seat := range []string{"a", "b"} {
		s.Answer(seat, adds(i+2))
		s.Answer(Lead, proceed)
	}
	s.Answer("a", adds(4))
	has(t, s.Request("b").Prompt, "the limit of exchanges, 3, was reached", "See line 4")
}

func TestTwoExchangesWithoutNewEvidenceStop(t *testing.T) {
	s := opened(t, 9)
	s.Answer("a", Move{Message: "As I said.", Contribution: "answer", Claims: cites(1)})
	s.Answer(Lead, proceed)
	s.Answer("b", measures)
	has(t, s.Request("a").Prompt, "brought no new evidence")
}

func TestOnlyCheckedEvidenceIsDecisive(t *testing.T) {
	s := opened(t, 3)
	s.Answer("a", answers)
	s.Refused(Lead, Steer{decided, "Enough.", []string{"C2"}}, "not a checked claim")
	s.Answer(Lead, Steer{decided, "Enough.", []string{"C1"}})
	reconciled(s).Refused(Lead, Resolution{Resolved, "Both say so.", "high", nil, "None."}, "only checked claims")
}

func TestADecisiveMissingProofStopsAndForbidsAResolution(t *testing.T) {
	s := opened(t, 3)
	s.Answer("a", measures)
	s.Refused(Lead, Steer{blocked, "We need logs.", []string{"P2"}}, "one proof")
	s.Answer(Lead, Steer{blocked, "We need logs.", []string{"P1"}})
	reconciled(s).Refused(Lead, verdict, "P1 is missing")
	s.Answer(Lead, Resolution{Experiment, "Try a flag.", "low", nil, "Query the logs."})
	has(t, s.Record(), "**experiment**", "unavailable, and decisive")
}

func TestTheLeadInterruptsDriftAndPivotsAfterTwoDeadEnds(t *testing.T) {
	s := opened(t, 9)
	lost := func(n int) Move { m := adds(n); m.DeadEnd = "The docs."; return m }
	s.Answer("a", lost(2))
	s.Refused(Lead, Steer{Action: pivot, Note: "Try the tests."}, "until there are two dead ends")
	s.Answer(Lead, Steer{Action: interrupt, Note: "Names are no criterion."})
	has(t, s.Request("b").Prompt, "Names are no criterion.")
	s.Answer("b", lost(3))
	s.Refused(Lead, proceed, "after two dead ends")
	s.Answer(Lead, Steer{Action: pivot, Note: "Try the tests."})
	has(t, s.Request("a").Prompt, "Try the tests.")
	s.Answer("a", adds(4))
	s.Answer(Lead, proceed)
}

func TestPeersAreReconciledApartAndDissentOutlivesTheLead(t *testing.T) {
	s := opened(t, 1)
	s.Answer("a", Move{Message: "Nobody jumps.", Contribution: "falsify", Target: "C2", Claims: cites(2), Proof: measures.Proof})
	s.Answer("a", agrees)
	has(t, s.Request("b").Prompt, "!Cursor it is.")
	s.Refused("b", `{"recommendation": "Offset.", "confidence": "low"}`, "disagreements is missing")
	s.Answer("b", dissents)
	s.Answer(Lead, verdict)
	if !s.Done() || len(s.Result.Outputs) > 0 {
		t.Fatalf("review-only peers were asked for more: %s", s.Keys())
	}
	has(t, s.Record(), "Jumps matter.", "Usage data.", "A load test.", "Query the logs.", "no model between them", "(b; inferred", "Challenged by C3", "`limits.go:1`", "review only")
	has(t, strings.Join(s.Result.Summary, "\n"), "Dissent of b: Jumps matter.")
}

func TestAPeerEditsOnlyWhatItAloneOwns(t *testing.T) {
	a := Peer{Name: "a", Owns: []string{"api/**"}, Texts: map[string]string{"api/a.go": "one\r\ntwo\r\n"}, Locked: []string{"api/logo.png"}}
	resolved := func() *runtest.Script {
		s := opened(t, 1, a, Peer{Name: "b", Owns: []string{"**/*.sql"}})
		s.Answer("a", answers)
		reconciled(s).Answer(Lead, verdict)
		return s
	}
	for file, want := range map[string]string{
		"limits.go": "not yours", "api/new.sql": "not yours", "api/.git/config": "not yours",
		"api/../x": "..", "api/x\n+++ b/y": "plain path", "api/logo.png": "cannot be patched", "api/a.go": "before is empty",
	} {
		resolved().Refused("a", Edits{[]Edit{{File: file, After: "x"}}}, want)
	}
	s := resolved()
	s.Answer("a", Edits{[]Edit{{"api/a.go", "two", "two\nthree", "Count on."}}})
	has(t, s.Request("b").Prompt, "+three")
	s.Answer("b", Edits{[]Edit{}})
	has(t, s.Result.Outputs[0].Text, " two\r\n+three\r\n")
}
