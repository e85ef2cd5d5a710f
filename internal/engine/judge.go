package engine

import (
	"context"

	"deliberate/internal/evidence"
	"deliberate/internal/journal"
	"deliberate/internal/run"
)

// judge checks an attempt at a request, once, and journals the verdict with it.
// Replay trusts that verdict and never reads the repository.
func (s *Session) judge(ctx context.Context, req run.Request, text string, host bool) (journal.Answer, error) {
	log := s.Log()
	thread := log.Threads[req.Seat]
	view, err := s.view(req)
	if err != nil {
		return journal.Answer{}, err
	}
	checker := evidence.Checker{View: view, Artifact: log.Start.Artifact.Path, Shown: thread.Shown, Tracked: !host}
	spec := ""
	if len(log.Start.Mounts) > 0 {
		spec = log.Start.Mounts[0].Path
	}
	verdict, final, err := req.Judge(text, thread.Refused, run.ChecksOf(ctx, checker, spec))
	if err != nil {
		return journal.Answer{}, err
	}
	a := journal.Answer{Answer: verdict, Final: final, Host: host}
	return a, s.append(journal.Entry{Seat: req.Seat, Key: req.Key, Answer: &a})
}
