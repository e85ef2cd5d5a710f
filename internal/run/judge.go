package run

import (
	"fmt"
	"slices"

	"deliberate/internal/evidence"
)

const (
	// MaxRepairs is how often a refused answer goes back to its seat.
	MaxRepairs = 2
	// MaxAnswer bounds an answer, in bytes.
	MaxAnswer = 4 << 20
)

// Judge returns the verdict on a seat's text, and whether it is final. Refused
// holds the seat's earlier attempts at req. The only errors are those of check,
// which is given the answer's citations.
func (req Request) Judge(text string, refused []Answer, check func([]evidence.Citation) (evidence.Verdicts, error)) (a Answer, final bool, err error) {
	a.Digest = req.Digest
	if len(text) > MaxAnswer {
		a.Problems = []string{fmt.Sprintf("the answer is over the limit of %d MiB", MaxAnswer>>20)}
	} else if a.Body, err = req.Parse(text); err != nil {
		a.Problems = []string{err.Error()}
	} else {
		if a.Evidence, err = check(evidence.In(a.Body)); err != nil {
			return Answer{}, false, err
		}
		for _, v := range a.Evidence {
			if !v.Holds() {
				a.Problems = append(a.Problems, fmt.Sprintf("the evidence at %s does not hold: %s", v.At, v.Problem))
			}
		}
		a.Problems = append(a.Problems, req.Check(a.Body, a.Evidence)...)
	}

	final = len(a.Problems) == 0 || len(refused) >= MaxRepairs
	// A garbled last repair does not cost the seat what was sound before it.
	for _, earlier := range slices.Backward(refused) {
		if final && a.Body == nil {
			a.Body, a.Evidence = earlier.Body, earlier.Evidence
		}
	}
	return a, final, nil
}
