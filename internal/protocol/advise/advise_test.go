package advise

import (
	"strings"
	"testing"

	"deliberate/internal/evidence"
	"deliberate/internal/protocol/consult"
	"deliberate/internal/run/runtest"
)

var (
	sound    = consult.Finding{Fact: "The limit is three.", Evidence: []evidence.Citation{{At: "a.go:1", Quote: "const MaxAttempts = 3"}}}
	invented = consult.Finding{Fact: "The limit is nine.", Evidence: []evidence.Citation{{At: "a.go:1", Quote: "const MaxAttempts = 9"}}}
)

func start(t *testing.T, r consult.Request) *runtest.Script {
	return runtest.Start(t, Protocol, Input{Request: r}, runtest.World{Files: map[string]string{"a.go": "const MaxAttempts = 3\n"}})
}

func opinion(findings ...consult.Finding) Opinion {
	return Opinion{Question: "How many?", Findings: findings, Recommendation: "Keep it.", Why: "It suffices."}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestTheContextStandsInForTheQuestion(t *testing.T) {
	wantIn(t, start(t, consult.Request{Context: "We chose five."}).Request(Seat).Prompt, "We chose five.", "None was put.")
}

func TestAClaimAboutTheCodeNeedsEvidenceThatHolds(t *testing.T) {
	s := start(t, consult.Request{Text: "?"})
	s.Refused(Seat, opinion(invented), "does not hold")
	s.Refused(Seat, opinion(consult.Finding{Fact: "Trust me."}), "needs a fact and evidence")
	s.Answer(Seat, opinion(sound))
	wantIn(t, s.Record(), "**advised**", "- The limit is three. (`a.go:1`)", "## Options\n\n_None._")
}

func TestAClaimThatIsNeverMendedIsStruckAndItsSiblingsStay(t *testing.T) {
	s := start(t, consult.Request{Text: "?"})
	s.Fail(Seat, opinion(invented, sound))
	wantIn(t, s.Record(), "depends on it: The limit is nine.", "## Findings\n\n- The limit is three.")
}

func TestAdviceThatLosesAllItsGroundsIsNoAdvice(t *testing.T) {
	for _, bad := range []any{opinion(invented), "no JSON", Opinion{Question: "?"}} {
		s := start(t, consult.Request{Text: "?"})
		s.Fail(Seat, bad)
		wantIn(t, s.Record(), "**inconclusive**", "No advice: seat advisor gave no usable answer")
		s.Retry()
		s.Answer(Seat, opinion())
		wantIn(t, s.Record(), "**advised**", "Nothing here rests on checked evidence")
	}
}
