// Package consult holds what the protocols of one seat share: one question, one
// answer, and no claim about the code without evidence that holds.
package consult

import (
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

// A Request is what the user wants. At least one field is set.
type Request struct {
	Text    string `json:"text,omitempty"`
	Context string `json:"context,omitempty"` // what the user was discussing
}

// A Finding is a claim about the code.
type Finding struct {
	Fact     string              `json:"fact" jsonschema_description:"What the code does or lacks, in at most 35 words."`
	Evidence []evidence.Citation `json:"evidence" jsonschema_description:"One to three citations that show it."`
}

// An Answer is what a consulted seat gives.
type Answer interface {
	// Claims returns its findings.
	Claims() []Finding
	// Problems returns the rules that the rest of it breaks, worded for the seat.
	Problems() []string
}

// Grounds are an answer's findings, sorted by whether their evidence held.
type Grounds struct {
	Facts  []run.Fact `json:"facts"`
	Struck []string   `json:"struck,omitempty"`
}

// Notes returns what a reader must know before trusting the answer.
func (g Grounds) Notes() (notes []string) {
	for _, claim := range g.Struck {
		notes = append(notes, "Struck for want of evidence, so distrust whatever depends on it: "+claim)
	}
	if len(g.Facts) == 0 {
		notes = append(notes, "Nothing here rests on checked evidence from the code.")
	}
	return notes
}

// Ask puts the prompt named kind to seat. Once the repairs are spent, findings
// that fail are struck. An answer that breaks another rule, or loses all its
// findings, stalls the run, and a resumed run asks with the prompt "again".
func Ask[T Answer](r *run.Run, seat, kind string, data any) (answer T, g Grounds, err error) {
	q := run.Question[T]{Key: kind + "/" + seat, Seat: seat, Kind: kind, Data: data, Check: check[T]}
	for attempt := 2; ; attempt++ {
		reply, err := run.Ask(r, q)
		if err != nil {
			return answer, g, err
		}
		problems, grounds := reply.Value.Problems(), sift(seat, reply.Value.Claims(), reply.Evidence)
		if len(grounds.Facts) == 0 && len(grounds.Struck) > 0 {
			problems = append(problems, "no finding has evidence that holds")
		}
		if len(problems) == 0 {
			return reply.Value, grounds, nil
		}
		if err := r.Stall(fmt.Sprintf("seat %s gave no usable answer in %d tries: %s", seat, run.MaxRepairs+1, doc.OneLine(problems[0]))); err != nil {
			return answer, g, err
		}
		q.Key, q.Prompt, q.Data = fmt.Sprintf("%s-%d/%s", kind, attempt, seat), "again", problems
	}
}

func check[T Answer](answer T, _ evidence.Verdicts) []string {
	problems := answer.Problems()
	for i, f := range answer.Claims() {
		if Blank(f.Fact) || len(f.Evidence) == 0 {
			problems = append(problems, fmt.Sprintf("finding %d needs a fact and evidence; leave out what you cannot cite", i+1))
		}
	}
	return problems
}

func sift(seat string, findings []Finding, checked evidence.Verdicts) (g Grounds) {
	for _, f := range findings {
		fact := run.Fact{ID: fmt.Sprintf("F%d", len(g.Facts)+1), Seat: seat, Claim: f.Fact}
		for _, c := range f.Evidence {
			fact.Evidence = append(fact.Evidence, checked.Of(c))
		}
		if Blank(f.Fact) || len(f.Evidence) == 0 || slices.ContainsFunc(fact.Evidence, func(v evidence.Verdict) bool { return !v.Holds() }) {
			g.Struck = append(g.Struck, f.Fact)
		} else {
			g.Facts = append(g.Facts, fact)
		}
	}
	return g
}

// Blank reports whether any of the texts is empty, spaces aside.
func Blank(texts ...string) bool {
	return slices.ContainsFunc(texts, func(s string) bool { return strings.TrimSpace(s) == "" })
}
