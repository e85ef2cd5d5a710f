package prose

import (
	"slices"

	"deliberate/internal/doc"
	"deliberate/internal/protocol/prose/persona"
)

// An Account is all that was said about a draft. Every name, passage and count
// in it is put there by code.
type Account struct {
	Title     string         `json:"title"`
	Piece     persona.Piece  `json:"piece"`
	Debated   bool           `json:"debate"`
	After     string         `json:"from,omitempty"`     // the panel run whose reviews these are
	Proposed  []persona.Pick `json:"proposed,omitempty"` // while the panel awaits the writer
	Reviewers []string       `json:"reviewers"`
	Pairs     []string       `json:"pairs,omitempty"`
	Rounds    int            `json:"rounds"`

	Reviews   []Review    `json:"reviews,omitempty"`
	Gaps      []string    `json:"gaps,omitempty"` // missing reviewers, struck marks and silences
	Consensus []Finding   `json:"consensus,omitempty"`
	Insights  []Mark      `json:"insights,omitempty"`
	Tensions  []*Tension  `json:"tensions,omitempty"`
	Proposals []*Proposal `json:"proposals,omitempty"`

	Priorities   []string `json:"priorities,omitempty"`
	HardQuestion string   `json:"hard_question,omitempty"`
}

// A Review is one reviewer's blind reading.
type Review struct {
	Reviewer string `json:"reviewer"`
	Summary  string `json:"summary"`
	Marks    []Mark `json:"marks"`
}

// A Mark is a note in the draft's margin.
type Mark struct {
	ID       string      `json:"id"`
	Reviewer string      `json:"reviewer"`
	Passage  doc.Passage `json:"passage"`
	Want     string      `json:"want"`
	Comment  string      `json:"comment"`
}

// A Finding is a point that several reviewers made.
type Finding struct {
	Issue          string   `json:"issue"`
	FlaggedBy      []string `json:"flagged_by"`
	Marks          []string `json:"marks"`
	Recommendation string   `json:"recommendation"`
}

// A Proposal is a compromise that the writer may take.
type Proposal struct {
	ID      string `json:"id"`
	Tension string `json:"tension"`
	Title   string `json:"title"`
	By      string `json:"by"`
	With    string `json:"with"` // the opponent that it is meant to satisfy
	Round   int    `json:"round"`
	// Wording replaces Passage, and cuts it if empty. With no Passage there is
	// only Advice.
	Passage   *doc.Passage `json:"passage,omitempty"`
	Wording   string       `json:"wording,omitempty"`
	Advice    string       `json:"advice,omitempty"`
	Satisfies string       `json:"satisfies"`
	Tradeoff  string       `json:"tradeoff"`
	Answer    string       `json:"answer"`             // what the opponent made of it
	Decision  string       `json:"decision,omitempty"` // what the writer did
}

// Ended returns the tensions that have this status.
func (a Account) Ended(status Status) []*Tension {
	return slices.DeleteFunc(slices.Clone(a.Tensions), func(t *Tension) bool { return t.Status != status })
}

func (a Account) mark(id string) (Mark, bool) {
	for _, r := range a.Reviews {
		if i := slices.IndexFunc(r.Marks, func(m Mark) bool { return m.ID == id }); i >= 0 {
			return r.Marks[i], true
		}
	}
	return Mark{}, false
}

// Opening returns enough of the marked passage for a reader of the draft to find it.
func (m Mark) Opening() string { return doc.Clip(doc.OneLine(m.Passage.Text), 120) }
