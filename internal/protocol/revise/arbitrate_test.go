package revise

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"deliberate/internal/run"
)

// proposed returns a debate in which codebase has made E1.
func proposed(t *testing.T, seats ...string) script {
	t.Helper()
	s := debate(t, seats...)
	s.amend(code, "dispatch()", "schedule()")
	return s
}

func TestAMajorityKeepsAnEditAndTheDissentIsPrinted(t *testing.T) {
	s := proposed(t, everyone...)
	s.hold(map[string]Turn{delivery: objecting("E1", "delivery-soft")})
	s.ended(Arbitrated, "E1")
	s.holds(s.Record(), "**Accepted by:** codebase, intent", "delivery: it cannot work", "kept, 2 for and 1 against")
}

func TestAMajorityDropsAChainAsOne(t *testing.T) {
	s := debate(t, everyone...)
	s.Answer(code, amending(edit("dispatch()", "schedule()", "codebase-soft"), edit("schedule()", "schedule(job)", "codebase-soft")))
	s.hold(map[string]Turn{intent: objecting("E2", "intent-hard"), delivery: objecting("E1", "delivery-soft")})
	s.ended(Arbitrated, "")
	s.holds(s.Record(), "dropped, 1 for and 2 against")
}

func TestAnEditNeedsASecondSupporter(t *testing.T) {
	s := proposed(t, code, intent)
	s.hold(map[string]Turn{intent: objecting("Step 4", "intent-soft")})
	s.ended(Arbitrated, "")
	s.holds(s.Record(), "no second supporter")
}

func TestATieWaitsForTheUser(t *testing.T) {
	s := proposed(t, code, intent)
	s.hold(map[string]Turn{intent: objecting("E1", "intent-soft")})
	s.waits("E1")
	s.Decide("E1", run.Accept, "I know the code")
	s.ended(Escalated, "E1")
	s.Decide("E1", run.Reject, "")
	s.ended(Escalated, "")
}

func TestAHardObjectionIsNeverOutvoted(t *testing.T) {
	byTarget := objecting("E1", "delivery-hard")
	byTarget.Objections[0].Edit, byTarget.Objections[0].Target = "", "E1"
	for _, turn := range []Turn{objecting("E1", "delivery-hard"), byTarget} {
		s := proposed(t, everyone...)
		s.hold(map[string]Turn{delivery: turn})
		s.waits("E1")
	}
}

func TestAHardObjectionIsNotHiddenByASoftOneBesideIt(t *testing.T) {
	s, turn := proposed(t, everyone...), objecting("E1", "delivery-hard")
	turn.Objections = append(turn.Objections, objecting("E1", "delivery-soft").Objections...)
	s.hold(map[string]Turn{delivery: turn})
	s.waits("E1")
}

func TestAHardObjectionOutlivesAFailedTurn(t *testing.T) {
	s, broken := proposed(t, everyone...), objecting("Step 4", "delivery-soft")
	broken.Stance = ""
	s.accept(intent)
	s.Answer(delivery, objecting("E1", "delivery-hard"))
	for range 2 {
		s.accept(code, intent)
		s.Fail(delivery, broken)
	}
	s.waits("E1")
}

func TestAHardObjectionFollowsAnEditThatIsWithdrawnAndMadeAgain(t *testing.T) {
	s, again := proposed(t, everyone...), amending(edit("dispatch()", "schedule()", "codebase-soft"))
	again.Withdraws = []string{"E1"}
	s.accept(intent)
	s.Answer(delivery, objecting("E1", "delivery-hard"))
	s.Answer(code, again)
	for len(s.Pending) > 0 {
		if name := s.Pending[0].Seat; name == delivery {
			s.Fail(name, "")
		} else {
			s.accept(name)
		}
	}
	s.waits("E2")
	s.holds(strings.Join(s.Choices[0].Details, "\n"), "delivery: it cannot work")
}

func TestAHardObjectionToUntouchedTextGoesToTheUser(t *testing.T) {
	s := debate(t, everyone...)
	s.hold(map[string]Turn{delivery: objecting("Step 4", "delivery-hard")})
	s.waits("Q1")
	if s.Decide("Q1", run.Accept, ""); !s.Result.Blocks {
		t.Error("an upheld objection does not block")
	}
}

func TestAnObjectionVoidsAnEarlierAcceptance(t *testing.T) {
	s := proposed(t, code, intent)
	s.accept(intent)
	s.amend(code, "existing", "all")
	s.Answer(intent, objecting("E1", "intent-soft"))
	s.hold(map[string]Turn{intent: objecting("Step 2", "intent-soft")})
	s.ended(Arbitrated, "")
}

func TestAnArbitratedTextThatNobodySawIsLabelled(t *testing.T) {
	s := proposed(t, everyone...)
	s.amend(intent, "existing", "all")
	s.accept(delivery)
	s.hold(map[string]Turn{code: objecting("Step 2", "codebase-soft"), intent: objecting("E1", "intent-soft"), delivery: objecting("E1", "delivery-soft")})
	s.ended(Arbitrated, "E2")
	s.holds(s.Record(), "No delegate saw this text whole")
}

func TestOverwritingAnothersEditIsADispute(t *testing.T) {
	s := proposed(t, code, intent)
	s.amend(intent, "schedule()", "enqueue()")
	s.hold(nil)
	s.holds(s.Record(), "## Disputes", "intent: rewrote it in E2", "converged v2")
}

func TestATradeoffThatOthersNeverHeardIsNotAcceptedByAll(t *testing.T) {
	s := debate(t, code, intent)
	s.accept(code)
	s.Answer(intent, accepting(intent).choosing("lazy", "intent-soft"))
	if got := s.account().Tradeoffs[0].AcceptedBy; got != intent {
		t.Errorf("accepted by %s", got)
	}
}

func TestAcceptingOneTextDoesNotSettleConflictingChoices(t *testing.T) {
	s := debate(t, code, intent)
	s.Answer(code, accepting(code).choosing("offline", "codebase-soft"))
	s.Answer(intent, accepting(intent).choosing("lazy", "intent-soft"))
	s.holds(s.Record(), "0 trade-offs decided", "codebase: offline", "intent: lazy", "left open")
}

func TestATiedTradeoffGoesToTheUser(t *testing.T) {
	s := debate(t, code, intent)
	s.hold(map[string]Turn{code: accepting(code).choosing("offline", "codebase-soft"), intent: objecting("Step 4", "intent-soft").choosing("lazy", "intent-soft")})
	s.waits("Q1")
	s.Decide("Q1", intent, "")
	s.holds(s.Record(), "**Chosen:** lazy", "intent and the user")
}

func randomTurn(rng *rand.Rand, seat string) Turn {
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	fact, id := seat+pick("-soft", "-hard"), pick("E1", "E2", "E3")
	word := pick("dispatch", "existing", "Job record", "rows")
	turn := []Turn{
		accepting(seat), accepting(seat), objecting(id, fact), objecting("Step 4", fact), {Stance: Amend, Withdraws: []string{id}},
		amending(edit(word, word+pick("1", "2"), fact)), amending(edit(word, strings.ToUpper(word), fact)), {},
	}[rng.IntN(8)]
	switch rng.IntN(8) {
	case 0:
		turn = turn.choosing(pick("lazy", "offline"), fact)
	case 1:
		turn.Questions = []Question{{pick(everyone...), "Why?"}}
	case 2:
		turn.Disclosures = []Disclosure{claim(seat, pick("x", "y"))}
	}
	return turn
}

func TestAnyDebateEndsAndReportsOnlyTheAgreementGiven(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng, seats := rand.New(rand.NewPCG(seed, 0)), everyone[:2+seed%2]
			s, last := debate(t, seats...), map[string]Turn{}
			for tries := 0; len(s.Pending) > 0; tries++ {
				if tries == (maxRounds+1)*len(seats)*(run.MaxRepairs+1) {
					t.Fatalf("still asking %s", s.Keys())
				}
				name := s.Pending[0].Seat
				if last[name] = randomTurn(rng, name); len(s.Try(name, last[name])) > 0 {
					last[name] = Turn{}
				}
			}
			for name, turn := range last {
				if s.Result.Outcome == Converged && turn.Stance != Accept {
					t.Errorf("converged without %s", name)
				}
				for _, o := range turn.Objections {
					if strings.HasSuffix(o.Facts[0], "hard") && slices.ContainsFunc(s.Result.With(run.Standing), func(c run.Change) bool { return c.ID == o.Edit }) {
						t.Errorf("%s stands over the hard objection of %s", o.Edit, name)
					}
				}
			}
			for _, c := range s.Choices {
				s.Decide(c.ID, c.Options[rng.IntN(len(c.Options))], "")
			}
			s.holds(s.Record(), headings...)
			if s.Stall == "" && (!s.Done() || len(s.Result.With(run.Proposed)) > 0) {
				t.Errorf("left undecided:\n%s", s.Record())
			}
			if again, err := run.Replay(Protocol, s.History()); err != nil || !reflect.DeepEqual(again.Result, s.Result) {
				t.Errorf("a second replay differs: %v", err)
			}
		})
	}
}
