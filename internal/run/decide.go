package run

import "slices"

// The options of most choices.
const (
	Accept = "accept"
	Reject = "reject"
)

// A Choice is a question that only the user may answer.
type Choice struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Details  []string `json:"details,omitempty"` // the positions, with their evidence
	Options  []string `json:"options"`
	// Several lets the answer be a list of options, joined by commas.
	Several bool `json:"several,omitempty"`
	// Proposed lists the options that [Accept] stands for, where there may be several.
	Proposed []string `json:"proposed,omitempty"`
	// About describes options, by name, for a front end that lists them.
	About map[string]string `json:"about,omitempty"`
}

// A Decision is the user's word on a [Choice], or on an edit.
type Decision struct {
	ID      string `json:"id"`
	Option  string `json:"option"`
	Because string `json:"because,omitempty"`
	// Asked is set if it answered an open choice, which happens once to an ID.
	Asked bool `json:"asked,omitempty"`
}

// Take adds a decision to the history.
func (h *History) Take(d Decision) {
	if h.Decisions[d.ID] = d; d.Asked {
		h.Asked = append(h.Asked, d)
	}
}

// Asks reports whether id is one of the open choices.
func (s State) Asks(id string) bool {
	return slices.ContainsFunc(s.Choices, func(c Choice) bool { return c.ID == id })
}

// Decide returns [ErrPending] until the user has answered every choice.
func (r *Run) Decide(choices ...Choice) error {
	if r.stop != nil {
		return r.stop
	}
	for _, c := range choices {
		if r.Decision(c.ID).Option == "" {
			r.state.Choices, r.stop = append(r.state.Choices, c), ErrPending
		}
	}
	return r.stop
}

// Decision returns the user's latest word on id. Its Option is "" if there is none.
//
// A [Stage] hears only the answers to its choices. Later stages build on its
// result, which a later veto must therefore not change.
func (r *Run) Decision(id string) Decision {
	if r.prefix == "" {
		return r.history.Decisions[id]
	}
	if i := slices.IndexFunc(r.history.Asked, func(d Decision) bool { return d.ID == id }); i >= 0 {
		return r.history.Asked[i]
	}
	return Decision{}
}
