package engine

import (
	"errors"
	"sync"

	"deliberate/internal/journal"
	"deliberate/internal/seat"
)

const (
	// bytesPerToken is low for prose and about right for numbered code.
	bytesPerToken = 3
	// usualOutput is what a call is expected to write, in tokens.
	usualOutput = 4000
)

var errBudget = errors.New("the budget does not cover its next call")

// A purse keeps concurrent calls from counting on the same money.
type purse struct {
	mu       sync.Mutex
	inFlight map[*journal.Spend]chan struct{} // closed when the call is journalled
}

// reserve sets aside a call's estimate. If only calls in flight stand in the
// way, it waits to see what they really cost.
func (p *purse) reserve(log func() *journal.Log, estimate journal.Spend) (release func(), err error) {
	for {
		p.mu.Lock()
		l := log()
		total := l.Spend.Plus(estimate)
		var other chan struct{}
		for spend, done := range p.inFlight {
			total, other = total.Plus(*spend), done
		}
		if l.Settings.Budget.Covers(total) {
			break
		}
		p.mu.Unlock()
		if other == nil {
			return nil, errBudget
		}
		<-other
	}
	defer p.mu.Unlock()
	if p.inFlight == nil {
		p.inFlight = map[*journal.Spend]chan struct{}{}
	}
	done := make(chan struct{})
	p.inFlight[&estimate] = done
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.inFlight, &estimate)
		close(done)
	}, nil
}

// estimate guesses a call's cost, taking nothing to be cached.
func (m Model) estimate(call seat.Call) journal.Spend {
	size := len(call.System)
	for _, msg := range call.Messages {
		size += len(msg.Text)
		for _, r := range msg.Results {
			size += len(r.Text)
		}
	}
	return m.spend(seat.Usage{Input: size / bytesPerToken, Output: min(usualOutput, call.MaxTokens)})
}

func (m Model) spend(u seat.Usage) journal.Spend {
	if m.Price == nil {
		return journal.Spend{Usage: u, Unpriced: u.Total() > 0}
	}
	return journal.Spend{Usage: u, Dollars: m.Price.Cost(u)}
}
