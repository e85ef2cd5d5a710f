package run

import (
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/check"
	"deliberate/internal/doc"
)

// A Faulty edit brought an error into the plan that was not there before. It is
// named by its text, since its number changes if an earlier edit is struck.
type Faulty struct {
	Before string `json:"before"`
	After  string `json:"after"`
	Why    string `json:"why"`
}

// FaultIn returns why the engine sent an edit of this reply back, or "".
func (r Reply[T]) FaultIn(e doc.Edit) string {
	for _, f := range r.faulty {
		if f.Before == e.Before && f.After == e.After {
			return f.Why
		}
	}
	return ""
}

// blame returns the edits between two proposals that bring in a new error. The
// plan as a whole is what must be sound, so an edit may lean on a later one.
func blame(from, to doc.Proposal, lint func(string) ([]check.Finding, error)) (faulty []Faulty, err error) {
	edits := slices.DeleteFunc(slices.Clone(to.Edits()), func(e doc.Edit) bool { return from.Has(e.ID) })
	if len(edits) == 0 {
		return nil, nil
	}
	findings := func(p doc.Proposal) []check.Finding {
		var found []check.Finding
		if err == nil {
			found, err = lint(p.Text())
		}
		return found
	}
	base, _ := to.Without(doc.IDs(edits)...) // an error that a withdrawal brings back is not new
	added := check.Added(findings(base), findings(to))
	for _, e := range edits {
		if len(added) == 0 {
			break
		}
		without, _ := to.Without(e.ID)
		cured := check.Added(findings(without), added)
		for _, f := range added {
			// Where two edits make one error, neither alone cures it.
			names := f.Subject != "" && strings.Contains(e.After, f.Subject) && !strings.Contains(e.Before, f.Subject)
			if names || slices.Contains(cured, f) {
				faulty = append(faulty, Faulty{e.Before, e.After, "it brings in a new error: " + f.Message})
				break
			}
		}
	}
	return faulty, err
}

func (f Faulty) problem() string {
	return fmt.Sprintf("the edit of %q: %s", doc.Clip(doc.OneLine(f.Before), 60), f.Why)
}
