package settle

import (
	"strings"
	"testing"

	"deliberate/internal/evidence"
	"deliberate/internal/protocol/validate"
	"deliberate/internal/repo"
	"deliberate/internal/run/runtest"
)

const plan = "1. Allow five attempts.\n"

func start(t *testing.T, ids ...string) *runtest.Script {
	in := Input{Artifact: validate.Artifact{Subject: validate.Plan, Name: "plan.md", Text: plan}, FailOn: validate.High}
	for _, id := range ids {
		in.Findings = append(in.Findings, validate.Finding{ID: id, Severity: validate.High, Fix: "The first fix."})
	}
	return runtest.Start(t, Protocol, in, runtest.World{Artifact: repo.Mount{Path: "plan.md", Text: plan}})
}

func takes(id, stance string) Position {
	return Position{ID: id, Stance: stance, Reason: "My grounds to " + stance + ".", Evidence: []evidence.Citation{{At: "plan.md:1", Quote: "five attempts"}}}
}

func turn(positions ...Position) Turn { return Turn{positions} }

func TestOnlyAgreementSettlesAndThereAreTwoRoundsAtMost(t *testing.T) {
	for stances, want := range map[string]Ruling{
		"uphold uphold":                  Upheld,
		"dismiss dismiss":                Dismissed,
		"dismiss uphold uphold":          Upheld,
		"dismiss uphold dismiss dismiss": Dismissed,
		"dismiss uphold dismiss uphold":  Unresolved,
	} {
		s := start(t, "limit")
		for i, stance := range strings.Fields(stances) {
			s.Answer([]string{Defender, Owner}[i%2], turn(takes("limit", stance)))
		}
		if got := s.Result.Detail.(*Account).Cases[0].Ruling; !s.Done() || got != want || s.Result.Blocks != (want != Dismissed) {
			t.Errorf("%s: %s, blocks %t, pending %q; want %s", stances, got, s.Result.Blocks, s.Keys(), want)
		}
	}
}

func TestASeatHearsTheOtherVerbatimAndOnlyOnOpenFindings(t *testing.T) {
	s := start(t, "agreed", "disputed")
	s.Answer(Defender, turn(takes("agreed", "dismiss"), takes("disputed", "dismiss")))
	s.Answer(Owner, turn(takes("agreed", "dismiss"), takes("disputed", "uphold")))
	if prompt := s.Request(Defender).Prompt; !strings.Contains(prompt, "My grounds to uphold.") || strings.Contains(prompt, "agreed") {
		t.Errorf("round 2 reads:\n%s", prompt)
	}
}

func TestEachFindingNeedsAPositionWithEvidence(t *testing.T) {
	s := start(t, "limit")
	s.Refused(Defender, turn(), "needs a position")
	s.Refused(Defender, turn(Position{ID: "limit", Stance: "uphold", Reason: "Agreed."}), "your evidence")
	s.Fail(Defender, turn())
	if record := s.Record(); s.Stall == "" || !strings.Contains(record, "No verdict") {
		t.Errorf("a seat that cannot answer leaves:\n%s", record)
	}
}

func TestAnUpholdingSeatMayBetterTheFix(t *testing.T) {
	s, better := start(t, "limit"), takes("limit", "uphold")
	better.Fix = "A better fix."
	s.Answer(Defender, turn(better))
	s.Answer(Owner, turn(takes("limit", "uphold")))
	if record := s.Record(); !strings.Contains(record, "**Fix:** A better fix.") {
		t.Errorf("the record reads:\n%s", record)
	}
}
