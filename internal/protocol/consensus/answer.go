package consensus

import "deliberate/internal/evidence"

// A Draft is the planner's first answer.
type Draft struct {
	Facts []Claim `json:"facts" jsonschema_description:"Up to 6 things about the code on which the plan depends most."`
	Plan  string  `json:"plan" jsonschema_description:"The whole plan, in Markdown."`
	ADR   ADR     `json:"adr"`
}

// A Claim is a statement about the code, which is a fact if its evidence holds.
type Claim struct {
	Fact     string              `json:"fact" jsonschema_description:"At most 25 words."`
	Evidence []evidence.Citation `json:"evidence"`
}

// An ADR is the planner's part of the decision record. The alternatives are the critic's.
type ADR struct {
	Decision     string `json:"decision" jsonschema_description:"The approach that the plan takes. At most 40 words."`
	Context      string `json:"context" jsonschema_description:"What makes it the right one here. At most 70 words."`
	Consequences string `json:"consequences" jsonschema_description:"The costs and limits that come with it. At most 70 words."`
}

// A Revision is the planner's answer to a plan that was sent back.
type Revision struct {
	Responses []Response `json:"responses" jsonschema_description:"One for each finding that you were given."`
	Edits     []Edit     `json:"edits,omitempty"`
	Facts     []Claim    `json:"facts,omitempty" jsonschema_description:"New facts only."`
	ADR       *ADR       `json:"adr,omitempty" jsonschema_description:"Only if the earlier one is no longer true."`
}

// A Response says what the planner did about a finding.
type Response struct {
	Finding string `json:"finding" jsonschema_description:"Its id, such as A1."`
	Action  string `json:"action" jsonschema:"enum=fixed,enum=declined"`
	Note    string `json:"note" jsonschema_description:"What you changed, or why nothing should change. At most 30 words."`
}

// An Edit is one exact replacement in the plan.
type Edit struct {
	Before string `json:"before" jsonschema_description:"Text that stands exactly once in the current plan."`
	After  string `json:"after" jsonschema_description:"What replaces it."`
}

// Remarks are what both kinds of review hold.
type Remarks struct {
	Rulings  []Ruling `json:"rulings,omitempty" jsonschema_description:"In a re-review, one for each of your open findings."`
	Findings []Fault  `json:"findings,omitempty" jsonschema_description:"New faults only, the worst first."`
	Summary  string   `json:"summary" jsonschema_description:"The ground for your verdict, and what you checked. At most 50 words."`
}

// An Assessment is the architect's review.
type Assessment struct {
	Remarks
	Verdict string `json:"verdict" jsonschema:"enum=approved,enum=concerns,enum=rejected"`
}

// A Critique is the critic's review.
type Critique struct {
	Alternative Alternative `json:"alternative"`
	Remarks
	Verdict string `json:"verdict" jsonschema:"enum=approve,enum=revise,enum=reject"`
}

// An Alternative is another way to do the task.
type Alternative struct {
	Name        string `json:"name" jsonschema_description:"A few words. Repeat a name to restate that alternative."`
	Description string `json:"description" jsonschema_description:"How it would work. At most 40 words."`
	Tradeoffs   string `json:"tradeoffs" jsonschema_description:"What it gains and loses against the plan, and which is better. At most 50 words."`
}

// A Fault is something that a reviewer finds wrong with the plan.
type Fault struct {
	Severity   string              `json:"severity" jsonschema:"enum=critical,enum=high,enum=medium,enum=low"`
	Where      string              `json:"where" jsonschema_description:"The task or section, such as Task 3."`
	Problem    string              `json:"problem" jsonschema_description:"What goes wrong if the plan is followed. At most 40 words."`
	Suggestion string              `json:"suggestion" jsonschema_description:"The smallest remedy. At most 30 words."`
	Evidence   []evidence.Citation `json:"evidence,omitempty" jsonschema_description:"For whatever the problem says about the code."`
}

// A Ruling is a reviewer's word on an earlier finding of its own.
type Ruling struct {
	Finding string `json:"finding" jsonschema_description:"Its id."`
	Status  string `json:"status" jsonschema:"enum=resolved,enum=open"`
	Note    string `json:"note,omitempty" jsonschema_description:"Required with open: what is still wrong. At most 30 words."`
}

// The values of a response's action and of a ruling's status.
const (
	fixed    = "fixed"
	declined = "declined"
	resolved = "resolved"
	open     = "open"
)

// Severities are listed worst first, and the first two stand in the way of approval.
var severities = []string{"critical", "high", "medium", "low"}

// Each reviewer's verdicts. The first is its approval.
var verdicts = map[string][]string{
	Architect: {"approved", "concerns", "rejected"},
	Critic:    {"approve", "revise", "reject"},
}
