package cli

import (
	"context"
	"errors"
	"os"
	"slices"

	"golang.org/x/term"

	"deliberate/internal/engine"
	"deliberate/internal/journal"
	"deliberate/internal/run"
	"deliberate/internal/tui"
)

// screen returns the terminal that p writes to, unless plain lines are due.
func (p *printer) screen() (s tui.Screen, ok bool) {
	f, ok := p.file.(*os.File)
	if !ok || os.Getenv("CI") != "" || os.Getenv("TERM") == "dumb" {
		return s, false
	}
	width, height, err := term.GetSize(int(f.Fd()))
	return tui.Screen{Width: width, Height: height, Plain: os.Getenv("NO_COLOR") != ""}, err == nil && width > 0 && height > 0
}

// terminal returns the terminal if this command has it to itself. With its
// output in a pipe, a pager may be drawing there.
func (a *app) terminal() (t tui.Terminal, ok bool) {
	t.Screen, ok = a.stderr.screen()
	if t.Out = a.stderr.file; isTerminal(a.stdin) {
		t.In = a.stdin
	}
	return t, ok && isTerminal(a.stdout.file) && !a.json
}

// watch calls drive, under the live view if there is a terminal, and reports
// whether the user interrupted it.
func (a *app) watch(ctx context.Context, s *engine.Session, drive func(context.Context) error) (interrupted bool, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if t, ok := a.terminal(); ok {
		live, plain := t.Live(s.Log(), stop), *a.engine
		a.engine.Watch, a.engine.Say, a.engine.Tally, a.stderr.file = live.Watch, live.Say, live.Tally, live
		defer func() {
			err = errors.Join(err, live.Close())
			*a.engine, a.stderr.file = plain, t.Out
		}()
	}
	err = drive(ctx)
	return ctx.Err() != nil, err
}

// carry calls drive, puts any new choices to a user at the terminal, and
// carries on until the run ends or must wait. It then shows where the run stands.
func (a *app) carry(ctx context.Context, s *engine.Session, drive func(context.Context) error) error {
	return a.carryPast(ctx, s, nil, drive)
}

// carryPast is carry for a user who has just seen some choices, and is not asked those again.
func (a *app) carryPast(ctx context.Context, s *engine.Session, seen []run.Choice, drive func(context.Context) error) error {
	if _, err := a.watch(ctx, s, drive); err != nil {
		return err
	}
	isNew := func(c run.Choice) bool { return !run.State{Choices: seen}.Asks(c.ID) }
	if t, ok := a.terminal(); ok && t.In != nil && slices.ContainsFunc(s.Log().Status().Choices, isNew) {
		return a.walk(ctx, t, s, false)
	}
	return a.conclude(s.Log())
}

// walk has the user decide in the terminal, and carries the run on from there.
func (a *app) walk(ctx context.Context, t tui.Terminal, s *engine.Session, edits bool) error {
	log := s.Log()
	d, err := t.Walk(ctx, log, edits)
	switch {
	case err != nil:
		return err
	case isEmpty(d):
		return a.conclude(log)
	}
	return a.carryPast(ctx, s, log.Status().Choices, func(ctx context.Context) error { return s.Decide(ctx, d) })
}

func isEmpty(d journal.Decided) bool { return len(d.Decisions) == 0 && !d.Apply }
