package engine

import (
	"context"
	"fmt"
	"slices"

	"deliberate/internal/evidence"
	"deliberate/internal/journal"
	"deliberate/internal/run"
)

const (
	// MaxRepairs is how often a refused answer goes back to its seat.
	MaxRepairs = 2
	// MaxAnswer bounds an answer, in bytes.
	MaxAnswer = 4 << 20
)

// judge checks an attempt at a request, once, and journals the verdict with it.
// Replay trusts that verdict and never reads the repository.
func (s *Session) judge(ctx context.Context, req run.Request, text string, host bool) (journal.Answer, error) {
	log := s.Log()
	thread := log.Threads[req.Seat]
	a := journal.Answer{Answer: run.Answer{Digest: req.Digest}, Host: host}

	var err error
	if len(text) > MaxAnswer {
		a.Problems = []string{fmt.Sprintf("the answer is over the limit of %d MiB", MaxAnswer>>20)}
	} else if a.Body, err = req.Parse(text); err != nil {
		a.Problems = []string{err.Error()}
	} else {
		view, err := s.view(log.Seat(req.Seat).Territory)
		if err != nil {
			return a, err
		}
		checker := evidence.Checker{View: view, Artifact: log.Start.Artifact.Path, Shown: thread.Shown, Tracked: !host}
		if a.Evidence, err = checker.Check(ctx, evidence.In(a.Body)); err != nil {
			return a, err
		}
		for _, v := range a.Evidence {
			if !v.Holds() {
				a.Problems = append(a.Problems, fmt.Sprintf("the evidence at %s does not hold: %s", v.At, v.Problem))
			}
		}
		a.Problems = append(a.Problems, req.Check(a.Body, a.Evidence)...)
	}

	a.Final = len(a.Problems) == 0 || len(thread.Refused) >= MaxRepairs
	// A garbled last repair does not cost the seat what was sound before it.
	for _, earlier := range slices.Backward(thread.Refused) {
		if a.Final && a.Body == nil {
			a.Body, a.Evidence = earlier.Body, earlier.Evidence
		}
	}
	return a, s.append(journal.Entry{Seat: req.Seat, Key: req.Key, Answer: &a})
}
