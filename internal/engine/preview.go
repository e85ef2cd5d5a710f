package engine

import (
	"deliberate/internal/journal"
	"deliberate/internal/price"
	"deliberate/internal/repo"
	"deliberate/internal/seat"
)

// An Opening is what a seat would be sent first.
type Opening struct {
	Seat     string      `json:"seat"`
	Model    string      `json:"model"`
	Excerpts []repo.Span `json:"excerpts,omitempty"`
	Prompt   string      `json:"prompt"`
	// Estimate covers this one call, with an answer of the usual length.
	Estimate journal.Spend `json:"estimate"`
}

// Preview returns the first requests of a run, without storing it or reaching
// any model. A model with a small context would get fewer excerpts.
func (e *Engine) Preview(start journal.Start, priceOf func(model string) *price.Price) ([]Opening, error) {
	log := journal.Imagine(start)
	state, err := e.replay(log)
	if err != nil {
		return nil, err
	}
	var openings []Opening
	for _, req := range state.Pending {
		name := log.Settings.ModelOf(req.Seat)
		m := Model{Price: priceOf(name)}
		sent := opening(log, state, req, m)
		call := seat.Call{System: sent.System, Messages: []seat.Message{sent.Message}, MaxTokens: maxOutput}
		openings = append(openings, Opening{req.Seat, name, sent.Shown, sent.System + "\n\n" + sent.Message.Text, m.estimate(call)})
	}
	return openings, nil
}
