package prose

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"deliberate/internal/protocol/prose/persona"
)

// Every comment is as long as its schema allows, and each tension takes two
// proposals and a third round. A token is taken to be four bytes. An answer counts
// twice if its seat is asked again, since it is then new input.
func TestAFourReviewerDebateOf1500WordsTakesUnder45KTokens(t *testing.T) {
	words := func(from, n int) string {
		var all []string
		for i := range n {
			all = append(all, fmt.Sprintf("w%04d", from+i))
		}
		return strings.Join(all, " ")
	}
	in := input()
	in.Draft, in.Seated = words(0, 1500), append(in.Seated, persona.Pick{Name: "sorkin"})
	s := start(t, Debate, in)
	size, last, shown := 0, map[string]int{}, map[string]bool{}
	answer := func(seat string, value any) {
		req := s.Request(seat)
		text, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range []string{req.Brief, req.Prompt, string(req.Schema)} {
			if !shown[seat+part] {
				size, shown[seat+part] = size+len(part), true
			}
		}
		size, last[seat] = size+last[seat]+len(text), len(text)
		s.Answer(seat, value)
	}
	type object = map[string]any

	names := s.account().Reviewers
	var tensions, consensus []object
	var final closing
	for i, name := range names {
		review := reviewAnswer{Summary: words(0, 50)}
		for m := range 6 {
			review.Marks = append(review.Marks, markAnswer{words(100*m, 25), "cut", words(0, 45)})
		}
		answer(name, review)
		marks := []string{fmt.Sprint(name, "-", i+1), fmt.Sprint(names[(i+1)%4], "-", i+1)}
		tensions = append(tensions, object{"title": words(0, 6), "marks": marks, "stakes": words(0, 35)})
		consensus = append(consensus, object{"issue": words(0, 15), "marks": marks, "recommendation": words(0, 25)})
		final.Advice = append(final.Advice, advice{fmt.Sprint("T", i+1), words(0, 30)})
	}
	answer("moderator", object{"tensions": tensions, "consensus": consensus})
	for _, stance := range []string{propose, hold} {
		for i, name := range names {
			var a responses
			for _, n := range []int{i, (i + 3) % 4} {
				r := response{Tension: fmt.Sprint("T", n+1), Stance: stance, Reason: words(0, 50)}
				if stance == propose {
					r.Proposal = &offer{Passage: words(100*n, 25), Wording: new(words(900, 25)), Satisfies: words(0, 20), Tradeoff: words(0, 15)}
				}
				a.Responses = append(a.Responses, r)
			}
			answer(name, a)
		}
	}
	final.HardQuestion = words(0, 60)
	answer("moderator", final)

	t.Logf("%d tokens", size/4)
	if !s.Done() || size/4 >= 45_000 {
		t.Errorf("done: %t, after %d tokens", s.Done(), size/4)
	}
}
