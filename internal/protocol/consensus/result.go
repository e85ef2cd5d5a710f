package consensus

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/run"
)

// The outcomes of a consensus.
const (
	Approved   = "approved"
	Unapproved = "unapproved"
)

// Account is the detail of a consensus's result.
type Account struct {
	Title      string `json:"title"`
	Iterations int    `json:"iterations"`
	Approved   bool   `json:"approved"`
	// Digest is the SHA-256 of the approved text, which is the whole of the plan's file.
	Digest       string        `json:"sha256,omitempty"`
	Blind        bool          `json:"blind_critic,omitempty"`
	ADR          ADR           `json:"adr,omitzero"`
	Alternatives []Alternative `json:"alternatives,omitempty"`
	Facts        []run.Fact    `json:"facts,omitempty"`
	Reviews      []Review      `json:"reviews,omitempty"`
	Findings     []*Finding    `json:"findings,omitempty"`
}

// result returns what the run has come to. No plan is written until it has finished.
func (t *table) result(finished bool) *run.Result {
	t.Title, t.Blind = cmp.Or(doc.Title(t.plan), doc.Clip(doc.OneLine(t.Task), 80)), t.BlindCritic
	r := &run.Result{Outcome: run.Inconclusive, Detail: &t.Account}
	if !finished {
		return r
	}
	var findings []string
	for _, f := range t.Unresolved() {
		findings = append(findings, f.line())
	}
	r.Summary = []string{"Plan: " + doc.OneLine(t.Title), "Decision: " + doc.OneLine(t.ADR.Decision)}
	for _, a := range t.Alternatives {
		r.Summary = append(r.Summary, "Alternative considered: "+doc.OneLine(a.Name))
	}
	for _, line := range findings {
		r.Summary = append(r.Summary, "Open: "+line)
	}
	if t.Approved {
		t.approve(r)
	} else {
		t.handBack(r, findings)
	}
	return r
}

func (t *table) approve(r *run.Result) {
	t.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(t.plan)))
	r.Outcome = Approved
	r.Reason = fmt.Sprintf("The critic approved the plan in iteration %d of %d, with %s.", t.Iterations, maxIterations, doc.Count(len(t.Unresolved()), "open finding"))
	if last := t.Reviews[len(t.Reviews)-2]; last.Verdict != verdicts[Architect][0] {
		r.Notes = append(r.Notes, fmt.Sprintf("The architect did not approve this text: its last verdict was %q.", last.Verdict))
	}
	r.Outputs = []run.Output{{Path: t.Path, Text: t.plan}}
	prompt := "Carry out the plan in " + run.OutputArg + " task by task, and run the Verify step of each before the next."
	if t.Repo != "" {
		prompt += " The code is in " + t.Repo + "."
	}
	r.Next = []run.Step{{Label: "Execute it", Command: append(slices.Clone(t.Agent), prompt)}}
}

// handBack gives the user the last plan, marked so that no reader takes it for approved.
func (t *table) handBack(r *run.Result, findings []string) {
	r.Outcome, r.Blocks = Unapproved, true
	r.Reason = fmt.Sprintf("The critic had not approved after %d iterations, so the open findings are yours to decide.", maxIterations)
	text := "> **Not approved.** Settle the open findings at the end before you carry this out.\n\n" +
		t.plan + "\n## Open Findings\n\n" + doc.Fence(strings.Join(findings, "\n")) + "\n"
	r.Outputs = []run.Output{{Path: t.Path, Text: text}}
	again := []string{run.ProgramArg, "consensus", "--context", run.OutputArg, "Finish this plan, given that GUIDANCE"}
	if t.Repo != "" {
		again = append(again, "--repo", t.Repo)
	}
	if t.Deliberate {
		again = append(again, "--deliberate")
	}
	r.Next = []run.Step{{Label: "Go on with your guidance", Command: again}}
}
