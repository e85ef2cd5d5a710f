package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/run"
	"deliberate/internal/seat"
)

// A failure is a seat that cannot go on. It stops the run, resumably.
type failure struct {
	seat, model string
	err         error
	flags       string // those of `resume` that would help
}

func (f *failure) Error() string { return fmt.Sprintf("seat %s (%s): %v", f.seat, f.model, f.err) }
func (f *failure) Unwrap() error { return f.err }

// Drive serves requests until the run ends, stops or waits for someone. Which
// of these it was is then in the log's status; a failed seat is no error here.
//
// A new run whose model turns out not to exist is bad input: it is removed, and
// Drive returns that error.
func (s *Session) Drive(ctx context.Context) error {
	isNew := len(s.Log().Entries) == 1
	state, failures, err := s.advance(ctx)
	if log := s.Log(); err == nil && isNew && len(log.Sittings()) == 0 {
		for _, e := range log.Entries {
			if e.Fault != nil && e.Fault.Kind == seat.UnknownModel {
				err := &failure{seat: e.Seat, model: log.Settings.ModelOf(e.Seat), err: &seat.Fault{Kind: e.Fault.Kind, Detail: e.Fault.Detail}}
				return hint.With(errors.Join(err, s.discard()), "check the model's name with its provider")
			}
		}
	}
	if ctx.Err() != nil {
		err = s.append(journal.Entry{Stop: &journal.Stop{State: journal.Stopped, Causes: []string{"the run was interrupted"}}})
	} else if err == nil {
		err = s.settle(ctx, state, failures)
	}
	if err != nil {
		return &HaltError{s.Log().ID(), err}
	}
	return nil
}

// advance is the loop around [run.Replay].
func (s *Session) advance(ctx context.Context) (state run.State, failures []*failure, err error) {
	for probed := false; ; probed = true {
		if state, err = s.replay(); err != nil {
			return state, nil, err
		}
		for ; s.said < len(state.Lines); s.said++ {
			s.engine.Say(state.Lines[s.said])
		}
		if s.engine.Tally != nil {
			s.engine.Tally(state.Votes)
		}
		settings := s.Log().Settings
		due := slices.DeleteFunc(firstOfEachSeat(state.Pending), func(r run.Request) bool {
			return settings.ModelOf(r.Seat) == journal.Host
		})
		if len(due) == 0 || len(failures) > 0 {
			return state, failures, nil
		}
		if !probed {
			failures, err = s.preflight(ctx)
		}
		if err == nil && len(failures) == 0 {
			failures, err = together(due, func(r run.Request) error { return s.serve(ctx, state, r) })
		}
		if err != nil {
			return state, nil, err
		}
	}
}

// firstOfEachSeat keeps a seat's one conversation in order.
func firstOfEachSeat(requests []run.Request) (first []run.Request) {
	for _, r := range requests {
		if !slices.ContainsFunc(first, func(f run.Request) bool { return f.Seat == r.Seat }) {
			first = append(first, r)
		}
	}
	return first
}

// together does all jobs at once. One seat's failure does not cancel the others,
// whose answers are being paid for.
func together[T any](jobs []T, do func(T) error) (failures []*failure, err error) {
	errs := make([]error, len(jobs))
	var wg sync.WaitGroup
	for i, job := range jobs {
		wg.Go(func() { errs[i] = do(job) })
	}
	wg.Wait()
	for _, err := range errs {
		if f, ok := errors.AsType[*failure](err); ok {
			failures = append(failures, f)
		} else if err != nil {
			return nil, err
		}
	}
	return failures, nil
}

// Resume continues a run that has not ended, under new settings.
func (s *Session) Resume(ctx context.Context, settings journal.Settings) error {
	log := s.Log()
	if log.Status().State == journal.Done {
		return nil
	}
	state, err := s.replay()
	if err != nil {
		return err
	}
	if len(state.Pending) > 0 || state.Stall != "" {
		if err := s.engine.vet(ctx, log.Start.Seats, settings); err != nil {
			return err
		}
	}
	if err := s.append(journal.Entry{Settings: &settings}); err != nil {
		return &HaltError{log.ID(), err}
	}
	return s.Drive(ctx)
}
