package prose

import (
	"strings"
	"testing"

	"deliberate/internal/run"
)

func TestNothingIsAskedUntilThePanelIsConfirmed(t *testing.T) {
	for answer, want := range map[string]string{
		"accept":            "r1/hemingway r1/sedaris r1/mom",
		"accept,reader,mom": "r1/hemingway r1/sedaris r1/mom r1/reader",
		"mom,hitchcock":     "r1/mom r1/hitchcock",
	} {
		in := input()
		in.Confirm = true
		s := start(t, Debate, in)
		s.Decide("PANEL", "mom,mom", "")
		equal(t, s.Keys(), "")
		contains(t, s.Choices, "at least 2", "hemingway/sedaris (economy vs. specificity)")
		s.Decide("PANEL-2", answer, "")
		equal(t, s.Keys(), want)
	}
}

func TestAPassageThatIsNotInTheDraftIsRefusedAndThenStruck(t *testing.T) {
	s := start(t, Panel, input())
	s.Refused("mom", marked("my aunt's teeth"), "not in the text")
	s.Fail("mom", marked("my aunt's teeth", "my uncle's teeth"))
	s.Answer("hemingway", marked("jars"))
	s.Answer("sedaris", marked("jars"))
	contains(t, s.Request("moderator").Prompt, "mom-2, change: «my uncle’s teeth»")
	equal(t, strings.Contains(s.Request("moderator").Prompt, "aunt"), false)
	contains(t, s.Result.Notes, "mom: 1 mark struck")
}

func TestAMissingReviewerIsNotedAndInNoTension(t *testing.T) {
	s := start(t, Debate, input())
	s.Answer("hemingway", marked("jars"))
	s.Answer("mom", marked("jars"))
	s.Lose("sedaris")
	s.Refused("moderator", oneTension, `no mark has the id "sedaris-1"`)
	contains(t, s.Record(), "sedaris gave no review", "No synthesis")
}

func TestTensionsAndConsensusTakeTwoReviewers(t *testing.T) {
	s := reviewed(t, Debate)
	s.Refused("moderator", strings.Replace(oneTension, "sedaris-1", "hemingway-2", 1), "by two reviewers")
	s.Refused("moderator", `{"tensions": [], "consensus": [{"issue": "All agree", "marks": ["mom-1", "mom-2"], "recommendation": "Cut."}]}`, "at least two reviewers")
}

func TestAPanelSynthesizesInOnePass(t *testing.T) {
	s := reviewed(t, Panel)
	s.Refused("moderator", oneTension, noQuestion)
	s.Answer("moderator", `{"tensions": [{"title": "The list", "marks": ["hemingway-1", "sedaris-1"], "stakes": "Speed."}],
		"consensus": [{"issue": "Abrupt", "marks": ["mom-2", "sedaris-2"], "recommendation": "Go on."}],
		"insights": ["mom-1"], "priorities": ["End it."], "hard_question": "Why?"}`)
	equal(t, s.Done(), true)
	contains(t, s.Record(), "## Panel Synthesis", "| Abrupt | mom, sedaris | Go on. |", "| hemingway | **change** — Look at jars, wire |",
		`- **mom**, on "jars, wire"`, "1. End it.", "### The Hard Question\n\n> Why?")
}

func TestNoTensionsSkipsToTheSynthesis(t *testing.T) {
	s := reviewed(t, Debate)
	s.Answer("moderator", `{"tensions": [], "consensus": []}`)
	s.Answer("moderator", `{"hard_question": "Why?"}`)
	equal(t, s.Result.Outcome, "aligned")
	contains(t, s.Record(), "No significant tensions—reviewers largely aligned", "### Stalemates\n\n_None._")
}

func TestTheRulesOfResolution(t *testing.T) {
	for name, c := range map[string]struct {
		rounds [][2]string
		status Status
		record string
	}{
		"a concession resolves":                   {[][2]string{{hold, concede}}, Resolved, "sedaris conceded to hemingway"},
		"both conceding leaves it to the writer":  {[][2]string{{concede, concede}}, Resolved, "the choice is the writer's"},
		"both holding is a stalemate":             {[][2]string{{hold, hold}}, Stalemate, "**Stalemates:** 1"},
		"conceding beside a proposal takes it":    {[][2]string{{concede, "jars>tins"}}, Resolved, "sedaris's proposal P1"},
		"conceding to a proposal takes it":        {[][2]string{{hold, "jars>tins"}, {concede, ""}}, Resolved, "sedaris's proposal P1"},
		"a concession takes the proposal it saw":  {[][2]string{{"jars>pots", "jars>tins"}, {concede, "jars>cans"}}, Resolved, "sedaris's proposal P2"},
		"a refused proposal stays on the table":   {[][2]string{{hold, "jars>tins"}, {hold, ""}}, OnTable, "hemingway held against it"},
		"repeated positions are a stalemate":      {[][2]string{{"jars>pots", "jars>tins"}, {"jars>Pots", "jars>tins"}}, Stalemate, "The positions repeated"},
		"four rounds are the most":                {[][2]string{{hold, "jars>tins"}, {"jars>pots", ""}, {"", "jars>cans"}}, OnTable, "limit of 4 rounds"},
		"silence is a noted hold":                 {[][2]string{{hold, "lost"}}, Stalemate, "sedaris did not respond to T1 in round 2"},
		"prose is no concession":                  {[][2]string{{hold, "garbled"}}, Stalemate, "HOLD (no response)"},
		"silence is no agreement with a proposal": {[][2]string{{hold, "jars>tins"}, {"lost", ""}}, OnTable, "hemingway did not answer it"},
	} {
		t.Run(name, func(t *testing.T) {
			s := argued(t, c.rounds...)
			equal(t, s.account().Tensions[0].Status, c.status)
			equal(t, s.account().Rounds, 1+len(c.rounds))
			equal(t, s.Result.Text, "")
			contains(t, s.Record(), c.record)
		})
	}
}

func TestADebateInWhichNobodySpeaksIsNoStalemate(t *testing.T) {
	s := challenged(t)
	s.Lose("hemingway")
	s.Lose("sedaris")
	contains(t, s.Record(), "**inconclusive**", "**Stalemates:** 0")
	s.Retry()
	equal(t, s.Keys(), "r2/hemingway-2 r2/sedaris-2")
}

func TestAReviewerHearsOnlyWhatIsNewToIt(t *testing.T) {
	for _, lost := range []bool{false, true} {
		s := challenged(t)
		s.Answer("sedaris", move("jars>tins"))
		if lost {
			s.Lose("hemingway")
		} else {
			s.Answer("hemingway", move(hold))
		}
		prompt := s.Request("hemingway").Prompt
		contains(t, prompt, "I say jars>tins", "With: «tins»")
		equal(t, strings.Contains(prompt, "Look at jars, wire"), lost)
	}
}

func TestAResponseIsChecked(t *testing.T) {
	for m, want := range map[string]string{
		"shrug": "stance must be", propose: "a proposal goes with", "pots>tins": "not in the text",
		"jars>jars": "changes nothing", "jars>a [...] b": "in full",
	} {
		challenged(t).Refused("sedaris", move(m), want)
	}
	challenged(t).Refused("sedaris", responses{}, "exactly one response to T1")
}

func TestACutLeavesNoGap(t *testing.T) {
	for passage, want := range map[string]string{
		"The shed [...] teeth.": "I never went back.\n",
		"I never went back.":    "The shed held jars, wire and my uncle’s teeth.\n",
		"my uncle's teeth.":     "The shed held jars, wire and\n\nI never went back.\n",
		", wire":                "The shed held jars and my uncle’s teeth.\n\nI never went back.\n",
	} {
		s := argued(t, [2]string{passage + ">", concede})
		s.Decide("P1", run.Accept, "")
		equal(t, s.Result.Text, want)
	}
}

func TestTheWriterChoosesBetweenOverlappingProposals(t *testing.T) {
	s := argued(t, [2]string{"jars, wire and >", "wire>string"}, [2]string{hold, hold})
	s.Decide("P2", run.Accept, "")
	contains(t, s.Result.Text, "jars, string and")
	s.Decide("P1", run.Accept, "")
	equal(t, s.Result.Text, "")
	s.Decide(s.Choices[0].ID, "P1", "")
	contains(t, s.Result.Text, "The shed held my uncle’s teeth.")
	contains(t, s.Record(), "passed over for P1")
	s.Decide("P1", run.Reject, "")
	contains(t, s.Result.Text, "jars, string and")
}
