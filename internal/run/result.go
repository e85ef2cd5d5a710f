package run

import (
	"cmp"
	"slices"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
)

// Inconclusive is the outcome of every run that stopped short of one of its own.
const Inconclusive = "inconclusive"

// A Result is what a run has come to. A finished run stores it, and every front
// end can show it without knowing the protocol.
type Result struct {
	Outcome string `json:"outcome"`
	Reason  string `json:"reason"` // why the protocol ended as it did
	// Blocks is set when something should stop a script: exit 1.
	Blocks bool     `json:"blocks,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	// Text is the artifact with the standing changes. It is empty until there is
	// an outcome, and for protocols that revise nothing.
	Text    string   `json:"text,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	// Proposal is what Text was made from, for a later stage to build on.
	Proposal doc.Proposal `json:"-"`
	// Summary is what a reader needs on screen besides the changes, as plain lines.
	Summary []string `json:"summary,omitempty"`
	// Outputs are written along with the record.
	Outputs []Output `json:"outputs,omitempty"`
	// Next lists what the user might do now.
	Next []Step `json:"next,omitempty"`
	// Detail is the protocol's own account, which its record template renders.
	Detail any `json:"detail,omitempty"`
}

// An Output is a file that a run produces, besides its record.
type Output struct {
	// Path is absolute, or relative to the project. It comes from the protocol's
	// input, never from a seat. If it is taken, -r2 is added, unless Replace is
	// set: the file that was there is then kept as an earlier version.
	Path    string `json:"path"`
	Replace bool   `json:"replace,omitempty"`
	Text    string `json:"text,omitempty"`
	// In place of Text, an output may be the record of a [Stage].
	Protocol *Protocol `json:"-"`
	Result   *Result   `json:"-"`
}

// A Step is a command to offer the user.
type Step struct {
	Label   string   `json:"label"`
	Command []string `json:"command"`
}

// Front ends fill these in, wherever they stand in a step's command.
const (
	ProgramArg  = "{deliberate}"
	RunArg      = "{run}"
	ArtifactArg = "{artifact}" // followed by the run's --repo, if it had one
	OutputArg   = "{output}"   // the path that the first output got
)

// A Change is an edit with its grounds and its fate.
type Change struct {
	doc.Edit
	Seat    string `json:"seat"`
	Target  string `json:"target"`
	Summary string `json:"summary"`
	Reason  string `json:"reason"`
	Facts   []Fact `json:"facts"`
	Fate    Fate   `json:"fate"`
	Because string `json:"because,omitempty"` // why it does not stand
}

// A Fate is what became of a change.
type Fate string

// Only standing changes are in [Result.Text].
const (
	Standing Fate = "standing"
	Proposed Fate = "proposed" // in a run that has no outcome yet
	Dropped  Fate = "dropped"  // by the protocol's rules
	Vetoed   Fate = "vetoed"   // by the user
)

// A Fact is a claim whose evidence the engine has checked.
type Fact struct {
	ID       string            `json:"id"`
	Seat     string            `json:"seat"`
	Claim    string            `json:"claim"`
	Hard     bool              `json:"hard,omitempty"`
	Evidence evidence.Verdicts `json:"evidence"`
}

// With returns the changes that met the given fate.
func (r *Result) With(fate Fate) []Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return c.Fate != fate })
}

// ByReason orders changes so that those with one reason, which mend one fault,
// stand together.
func ByReason(changes []Change) []Change {
	first := map[string]int{}
	for i, c := range slices.Backward(changes) {
		first[c.Reason] = i
	}
	return slices.SortedStableFunc(slices.Values(changes), func(a, b Change) int { return first[a.Reason] - first[b.Reason] })
}

// Edits returns the edits of the standing changes.
func (r *Result) Edits() []doc.Edit {
	var edits []doc.Edit
	for _, c := range r.With(Standing) {
		edits = append(edits, c.Edit)
	}
	return edits
}

// Veto takes each edit that the user rejected out of p, with its whole chain,
// and marks them in changes. It returns what is left of p.
func (r *Run) Veto(p doc.Proposal, changes []Change) doc.Proposal {
	for _, chain := range doc.Chains(p.Edits()) {
		ids := doc.IDs(chain)
		at := slices.IndexFunc(ids, func(id string) bool { return r.Decision(id).Option == Reject })
		if at < 0 {
			continue
		}
		p, _ = p.Without(ids...)
		for i, c := range changes {
			if d := r.Decision(c.ID); slices.Contains(ids, c.ID) {
				changes[i].Fate, changes[i].Because = Vetoed, "it goes with "+ids[at]
				if d.Option == Reject {
					changes[i].Because = cmp.Or(d.Because, "no reason given")
				}
			}
		}
	}
	return p
}
