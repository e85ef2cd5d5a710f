package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/run"
)

// Decide records the user's decisions and drives the run on. A decision answers
// an open choice, vetoes an edit, or takes a veto back. Nothing is recorded
// unless all of them are valid.
func (s *Session) Decide(ctx context.Context, d journal.Decided) error {
	state, err := s.replay()
	if err != nil {
		return err
	}
	log := s.Log()
	if len(state.Pending) > 0 || state.Stall != "" {
		return hint.With(errors.New("the run has not come to anything that you could decide"),
			"continue it with: deliberate resume %s", log.ID())
	}
	for i, decision := range d.Decisions {
		d.Decisions[i].Asked = state.Asks(decision.ID)
		if err := admit(state, log, decision); err != nil {
			return err
		}
	}
	if err := s.append(journal.Entry{Decided: &d}); err != nil {
		return &HaltError{log.ID(), err}
	}
	return s.Drive(ctx)
}

func admit(state run.State, log *journal.Log, d run.Decision) error {
	options := map[string][]string{}
	var ids []string
	offer := func(id string, opts ...string) {
		if options[id] == nil {
			options[id], ids = opts, append(ids, id)
		}
	}
	chosen := []string{d.Option}
	for _, c := range state.Choices {
		if c.ID == d.ID && c.Several {
			chosen = strings.Split(d.Option, ",")
		}
		offer(c.ID, c.Options...)
	}
	for _, c := range state.Result.Changes {
		if c.Fate != run.Dropped {
			offer(c.ID, run.Accept, run.Reject)
		}
	}
	switch {
	case len(ids) == 0:
		return fmt.Errorf("run %s has no edit and no open question", log.ID())
	case options[d.ID] == nil:
		return hint.With(fmt.Errorf("%q is no edit or open question of run %s", d.ID, log.ID()),
			"it has: %s", strings.Join(ids, ", "))
	case slices.ContainsFunc(chosen, func(option string) bool { return !slices.Contains(options[d.ID], option) }):
		return hint.With(fmt.Errorf("%s cannot be answered with %q", d.ID, d.Option),
			"use --choose %s=OPTION, with one of: %s", d.ID, strings.Join(options[d.ID], ", "))
	}
	return nil
}
