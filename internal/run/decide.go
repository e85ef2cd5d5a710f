package run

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
}

// A Decision is the user's word on a [Choice], or on an edit.
type Decision struct {
	ID      string `json:"id"`
	Option  string `json:"option"`
	Because string `json:"because,omitempty"`
}

// Decide returns [ErrPending] until the user has answered every choice.
func (r *Run) Decide(choices ...Choice) error {
	if r.stop != nil {
		return r.stop
	}
	for _, c := range choices {
		if _, ok := r.history.Decisions[c.ID]; !ok {
			r.state.Choices, r.stop = append(r.state.Choices, c), ErrPending
		}
	}
	return r.stop
}

// Decision returns the user's latest word on id. Its Option is "" if there is none.
func (r *Run) Decision(id string) Decision { return r.history.Decisions[id] }
