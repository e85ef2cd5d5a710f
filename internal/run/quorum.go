package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// AskQuorum is [AskAll] for seats that may go missing. It returns once need of
// them have given a reply that counts; the others' replies are Refused. With
// fewer it stalls, and resuming asks only the missing seats again.
//
// A nil counts takes every reply that was not refused.
func AskQuorum[T any](r *Run, questions []Question[T], need int, counts func(Reply[T]) bool) ([]Reply[T], error) {
	if counts == nil {
		counts = func(reply Reply[T]) bool { return !reply.Refused }
	}
	replies := make([]Reply[T], len(questions))
	var missing []int
	for i := range questions {
		missing = append(missing, i)
	}
	for try := 1; ; try++ {
		var due []Question[T]
		for _, i := range missing {
			q := questions[i]
			q.Key, q.Optional = Numbered(q.Key, try), true
			due = append(due, q)
		}
		got, err := AskAll(r, due)
		if err != nil {
			return nil, err
		}
		for n, i := range missing {
			replies[i] = got[n]
		}
		missing = slices.DeleteFunc(missing, func(i int) bool { return counts(replies[i]) })
		if len(questions)-len(missing) >= min(need, len(questions)) {
			return replies, nil
		}
		causes := []string{fmt.Sprintf("no quorum: %d of %d seats answered, and %d must", len(questions)-len(missing), len(questions), need)}
		for _, i := range missing {
			causes = append(causes, cmp.Or(replies[i].Failure, "seat "+questions[i].Seat+": no answer passed the checks"))
		}
		if err := r.Stall(strings.Join(causes, "\n")); err != nil {
			return nil, err
		}
	}
}

// Insist is [Ask] for an answer that the protocol cannot do without. If the seat
// runs out of repairs the run stalls, and resuming asks again.
func Insist[T any](r *Run, q Question[T]) (Reply[T], error) {
	for try, key := 1, q.Key; ; try++ {
		q.Key = Numbered(key, try)
		reply, err := Ask(r, q)
		if err != nil || !reply.Refused {
			return reply, err
		}
		if err := r.Stall("seat " + q.Seat + ": no answer passed the checks; the model may be too weak for this"); err != nil {
			return Reply[T]{}, err
		}
	}
}

// Numbered returns the key for a further try at a step: "review", then "review-2".
func Numbered(step string, try int) string {
	if try == 1 {
		return step
	}
	return fmt.Sprintf("%s-%d", step, try)
}
