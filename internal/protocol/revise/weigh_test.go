package revise

import (
	"testing"

	"deliberate/internal/evidence"
)

func TestATurnThatBreaksARuleGoesBackWithTheReason(t *testing.T) {
	const basis = "intent-soft holds"
	good, upgraded := edit("existing", "all", "intent-soft"), claim(intent, "intent-soft")
	upgraded.Hard = true
	for want, turn := range map[string]Turn{
		"stance must be":                {Utterance: "I accept."},
		"acceptance_basis is empty":     {Stance: Accept},
		"must name a checked fact":      {Stance: Accept, Basis: "Looks good."},
		"or a path that you cited":      {Stance: Accept, Basis: "See deploy/RELEASES.md."},
		"accepting turn cannot amend":   {Stance: Accept, Basis: basis, Amendments: []Amendment{good}},
		"accepting turn cannot object":  {Stance: Accept, Basis: basis, Objections: objecting("E1", "intent-soft").Objections},
		"needs an objection":            {Stance: Object},
		"needs an amendment":            {Stance: Amend},
		"holds no such edit":            objecting("E9", "intent-soft"),
		"rests on no fact":              amending(edit("existing", "all")),
		"not the id of a checked fact":  amending(edit("existing", "all", "hearsay")),
		"nearest match":                 amending(edit("JobScheduler.dispatch()", "x", "intent-soft")),
		"cannot hold":                   amending(edit("existing", "→", "intent-soft")),
		"leave the plan empty":          amending(edit("# Retry [...] rows.", "", "intent-soft")),
		"is not yours":                  {Stance: Amend, Withdraws: []string{"E1"}},
		"no draft":                      {Stance: Amend, Adopts: []string{"D1"}},
		"not another delegate":          {Questions: []Question{{"nobody", "Why?"}}},
		"JobScheduler.java:1 does not":  filing(claim(code, "trespass")),
		"has no evidence":               filing(Disclosure{ID: "bare", Fact: "Trust me."}),
		"must be a short slug":          filing(claim(intent, "a\u2028b")),
		"begin with a delegate's name":  filing(claim(intent, "codebase/x")),
		"it is on record as not hard; ": filing(upgraded),
	} {
		t.Run(want, func(t *testing.T) {
			s := debate(t, everyone...)
			s.amend(code, "dispatch()", "schedule()")
			s.Refused(intent, turn, want)
			s.next("r1/intent")
		})
	}
}

func TestABasisMayNameAnothersFactOrAnOwnPath(t *testing.T) {
	s := debate(t, code, intent)
	s.Answer(code, Turn{Stance: Accept, Basis: "Read scheduler/JobScheduler.java:1."})
	s.Answer(intent, Turn{Stance: Accept, Basis: "codebase-hard changed my mind"})
	s.ended(Converged, "")
}

func TestAnySeatMayCiteThePlan(t *testing.T) {
	s := convene(t, code, intent)
	s.Answer(code, filing(Disclosure{ID: "x", Fact: "No dashboard.", Evidence: []evidence.Citation{{At: "plan.md", Absent: "dashboard"}}}))
	s.next("investigate/intent")
}

func TestAClaimIsStruckWithWhatRestsOnItAlone(t *testing.T) {
	s := debate(t, everyone...)
	turn := amending(edit("existing", "all", "made-up"), edit("dispatch()", "schedule()", "made-up", "sound"))
	turn.Disclosures, turn.Utterance = []Disclosure{invented(code, "made-up"), claim(code, "sound")}, "An invention."
	s.Refused(code, turn, "does not hold")
	s.Fail(code, "garbled") // which does not cost what was sound before
	s.holds(s.Request(intent).Prompt, "So says codebase in sound.")
	s.lacks(s.Request(intent).Prompt, "An invention.")
	s.hold(nil)
	s.ended(Converged, "E1")
	s.holds(s.Result.Text, "schedule()", "existing")
	s.holds(s.Record(), "cast no vote", "An invention.", "say all")
}

func TestCollidingFactIDsAreQualified(t *testing.T) {
	s := convene(t, everyone...)
	s.Answer(code, filing(claim(code, "x"), claim(code, "y")))
	s.Answer(intent, filing(claim(intent, "x")))
	s.Fail(delivery, filing(invented(delivery, "y")))
	s.Answer(code, amending(edit("existing", "all", "x", "intent/x")))
	s.Answer(intent, amending(edit("rows", "jobs", "y"))) // a struck claim collides with nothing
	s.Refused(delivery, amending(edit("dispatch", "run", "x")), "more than one delegate")
	if facts := s.Result.Changes[0].Facts; facts[0].ID != "codebase/x" || facts[1].ID != "intent/x" {
		t.Errorf("got %+v", facts)
	}
}

func TestADraftOutlivesAStruckFactAndAFailedTurn(t *testing.T) {
	s, turn := convene(t, code, intent), filing(claim(code, "codebase-soft"), invented(code, "made-up"))
	turn.Amendments = []Amendment{edit("dispatch()", "schedule()", "made-up", "codebase-soft")}
	s.Fail(code, turn)
	s.Answer(intent, filed(intent))
	s.Fail(code, "")
	s.accept(intent)
	s.holds(s.Request(code).Prompt, "D1")
	s.Answer(code, Turn{Stance: Amend, Adopts: []string{"D1"}})
	s.hold(nil)
	s.ended(Converged, "E1")
}

func TestAWithdrawalTakesTheEditsThatNeedIt(t *testing.T) {
	s := debate(t, code, intent)
	s.amend(code, "dispatch()", "schedule()")
	s.amend(intent, "schedule()", "enqueue()")
	s.Answer(code, Turn{Stance: Amend, Withdraws: []string{"E1"}})
	s.hold(nil)
	s.ended(Converged, "")
	s.holds(s.Result.Changes[1].Because, "needs an edit that codebase withdrew")
}
