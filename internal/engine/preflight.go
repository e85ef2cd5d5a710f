package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/run"
	"deliberate/internal/seat"
)

const (
	probeTokens  = 16
	probeTimeout = 20 * time.Second
)

var ping = seat.Call{Messages: []seat.Message{{Role: seat.User, Text: "ping"}}, MaxTokens: probeTokens}

// Ping makes the smallest of calls, once and outside any run. A reply that is
// cut at its few tokens has shown that the model answers.
func (m *Model) Ping(ctx context.Context) error {
	if m.Window > 0 { // asking for the window has found the model
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	reply, err := m.Generate(limited, ping)
	if fault, ok := errors.AsType[*seat.Fault](err); ok {
		reply.Usage = fault.Usage
	}
	m.Pinged = m.Pinged.Plus(reply.Usage)
	switch {
	case err == nil || faultKind(err) == seat.Cut:
		return nil
	case ctx.Err() == nil && limited.Err() != nil:
		return &seat.Fault{Kind: seat.TimedOut, Detail: fmt.Sprintf("the limit is %s", probeTimeout)}
	}
	return err
}

// vet finds what is wrong with settings without spending anything.
func (e *Engine) vet(ctx context.Context, seats []journal.Seat, settings journal.Settings) error {
	for _, name := range slices.Sorted(maps.Keys(settings.Seats)) {
		if err := journal.HasSeat(seats, name); err != nil {
			return err
		}
	}
	for _, s := range seats {
		if settings.ModelOf(s.Name) == journal.Host {
			continue
		}
		m, err := e.Connect(ctx, settings.ModelOf(s.Name))
		if err != nil {
			return err
		}
		if m.Price == nil && settings.Budget.Strict {
			return hint.With(fmt.Errorf("a budget in dollars cannot be kept: the price of %s is not known", m.Name),
				"add it under \"prices\" in the config, or give the budget in tokens, such as --budget 500k")
		}
	}
	return nil
}

// preflight pings each model of a mixed panel, so that one wrong name or key
// shows before the other seats have been paid. With a single model the first
// real call shows the same.
func (s *Session) preflight(ctx context.Context) ([]*failure, error) {
	log := s.Log()
	if len(log.Sittings()) > 0 {
		return nil, nil
	}
	var seats, models []string
	for _, st := range log.Start.Seats {
		if model := log.Settings.ModelOf(st.Name); model != journal.Host && !slices.Contains(models, model) {
			seats, models = append(seats, st.Name), append(models, model)
		}
	}
	return together(seats, func(name string) error {
		m, err := s.model(ctx, name)
		switch {
		case err != nil:
			return err
		case m.Pinged.Total() > 0:
			return s.countPing(name, m)
		case len(models) == 1, m.Window > 0: // asking for the window has found the model
			return nil
		}
		_, err = s.try(ctx, run.Request{Seat: name}, m, ping, probeTimeout, nil)
		switch faultKind(err) {
		case seat.Cut, seat.Transient, seat.RateLimited, seat.Refused, seat.Rejected, seat.Overflow, seat.TimedOut:
			return nil // these say nothing about a real call
		}
		return err
	})
}

// countPing journals the ping that a model got before the run began.
func (s *Session) countPing(name string, m Model) error {
	if err := s.append(journal.Entry{Seat: name, Call: &journal.Call{Model: m.Name}}); err != nil {
		return err
	}
	return s.append(journal.Entry{Seat: name, Reply: &journal.Reply{Spend: m.spend(m.Pinged), Model: m.Name}})
}
