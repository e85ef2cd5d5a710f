package mcpserver

import (
	"context"
	"errors"
	"sync"
	"time"

	"deliberate/internal/seat"
)

// maxBackoff is the longest wait that is shared. Runs stop rather than sit out a longer one.
const maxBackoff = 5 * time.Minute

// A Backoff makes all runs share one wait when a provider asks for it, so that
// each need not be turned away to learn of it. The zero value is ready to use.
type Backoff struct {
	pauses sync.Map // by model, as rate limits are
}

// Around returns m, held back whenever a call of the model with that name was told to wait.
func (b *Backoff) Around(name string, m seat.Model) seat.Model {
	name, _ = seat.CutThinking(name)
	p, _ := b.pauses.LoadOrStore(name, &pause{})
	return paused{m, p.(*pause)}
}

type pause struct {
	mu    sync.Mutex
	until time.Time
}

// extend makes the pause last for at least d more, and returns what is left of it.
func (p *pause) extend(d time.Duration) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(d); until.After(p.until) {
		p.until = until
	}
	return time.Until(p.until)
}

type paused struct {
	seat.Model
	pause *pause
}

func (m paused) Generate(ctx context.Context, call seat.Call) (seat.Reply, error) {
	for wait := m.pause.extend(0); wait > 0; wait = m.pause.extend(0) {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return seat.Reply{}, ctx.Err()
		}
	}
	reply, err := m.Model.Generate(ctx, call)
	if f, ok := errors.AsType[*seat.Fault](err); ok && f.RetryAfter <= maxBackoff {
		m.pause.extend(f.RetryAfter)
	}
	return reply, err
}
