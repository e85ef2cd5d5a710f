package peers

import "deliberate/internal/evidence"

// A Frame is the lead's neutral statement of the question, and all that peers get of it.
type Frame struct {
	Question    string   `json:"question" jsonschema_description:"One sentence that favours no answer."`
	Background  string   `json:"background,omitempty" jsonschema_description:"Every fact, option and pasted text from the user that the peers need, without anyone's preference."`
	Constraints []string `json:"constraints,omitempty" jsonschema_description:"What any answer must respect, and the criteria for choosing. At most 20 words each."`
	Standard    string   `json:"proof_standard" jsonschema_description:"What evidence would settle it. At most 30 words."`
	Claims      []Claim  `json:"accepted_evidence,omitempty" jsonschema_description:"Up to 3 facts that neither side would dispute, such as what existing tests prove. Each needs evidence."`
	Gaps        []Proof  `json:"proof_gaps,omitempty" jsonschema_description:"Up to 2 things that matter and that no file can show."`
	Roles       []string `json:"roles,omitempty" jsonschema_description:"If you are asked for them: two, each an expertise and what it answers for, in at most 20 words."`
}

// A Claim is checked if it has evidence, and inferred if not.
type Claim struct {
	Claim      string              `json:"claim" jsonschema_description:"At most 30 words."`
	Confidence string              `json:"confidence" jsonschema:"enum=high,enum=medium,enum=low"`
	Evidence   []evidence.Citation `json:"evidence,omitempty" jsonschema_description:"Leave out for an inference."`
}

// A Proof is a test, measurement or enquiry that no seat can carry out.
type Proof struct {
	Proof       string `json:"proof" jsonschema_description:"What to run or find out, and what each result would decide. At most 35 words."`
	Unavailable bool   `json:"unavailable,omitempty" jsonschema_description:"True if it needs more than a checkout of the code, such as production data or a person's word."`
}

// An Opening is a peer's position before it has heard the other.
type Opening struct {
	Position    string   `json:"position" jsonschema_description:"Your answer and its main reason. At most 50 words."`
	Claims      []Claim  `json:"claims" jsonschema_description:"Up to 5."`
	Assumptions []string `json:"assumptions" jsonschema_description:"Up to 3, of at most 20 words each."`
	Risks       []string `json:"risks" jsonschema_description:"Of your own position. Up to 3, of at most 20 words each."`
	Question    string   `json:"question" jsonschema_description:"Your strongest question for the other peer."`
}

// A Move is one peer's message to the other.
type Move struct {
	Message      string  `json:"message" jsonschema_description:"To the other peer, beginning with the answer to its question. At most 100 words."`
	Contribution string  `json:"contribution" jsonschema:"enum=evidence,enum=answer,enum=falsify,enum=revise,enum=proof"`
	Claims       []Claim `json:"claims,omitempty" jsonschema_description:"New ones only."`
	Target       string  `json:"target,omitempty" jsonschema_description:"The id of a claim that your new claims falsify or narrow."`
	Position     string  `json:"position,omitempty" jsonschema_description:"Your position, if it has changed. At most 50 words."`
	Proof        *Proof  `json:"proof,omitempty"`
	DeadEnd      string  `json:"dead_end,omitempty" jsonschema_description:"A line of enquiry that you followed and that led nowhere."`
	Question     string  `json:"question,omitempty" jsonschema_description:"What the other peer must answer next."`
}

// A Steer is the lead's word between two exchanges.
type Steer struct {
	Action  string   `json:"action" jsonschema:"enum=continue,enum=interrupt,enum=pivot,enum=decided,enum=blocked"`
	Note    string   `json:"note,omitempty" jsonschema_description:"To both peers. Required unless you continue. At most 40 words."`
	Grounds []string `json:"grounds,omitempty" jsonschema_description:"With decided, the ids of the decisive claims. With blocked, the id of the proof."`
}

// The lead's actions.
const (
	goOn      = "continue"
	interrupt = "interrupt"
	pivot     = "pivot"
	decided   = "decided"
	blocked   = "blocked"
)

// A Reconciliation is a peer's last word, which the other never sees.
type Reconciliation struct {
	Agreements     []Agreement    `json:"agreements"`
	Disagreements  []Disagreement `json:"disagreements" jsonschema_description:"Empty only if none remains."`
	Recommendation string         `json:"recommendation" jsonschema_description:"At most 50 words."`
	Confidence     string         `json:"confidence" jsonschema:"enum=high,enum=medium,enum=low"`
	Run            []string       `json:"validation_run" jsonschema_description:"What you read or searched to test your view, in a few words each."`
	NotRun         []string       `json:"validation_not_run" jsonschema_description:"Checks that matter and were not made, other than the proofs that have an id."`
}

// An Agreement is a point that a peer believes both hold.
type Agreement struct {
	Point  string   `json:"point" jsonschema_description:"At most 25 words."`
	Claims []string `json:"claims,omitempty" jsonschema_description:"Ids of the claims that support it."`
}

// A Disagreement is a point on which a peer still differs.
type Disagreement struct {
	Point        string `json:"point" jsonschema_description:"Your view against the other's. At most 35 words."`
	MissingProof string `json:"missing_proof" jsonschema_description:"What would decide it. At most 25 words."`
}

// A Resolution is the lead's final answer.
type Resolution struct {
	Outcome    string   `json:"outcome" jsonschema:"enum=resolved,enum=experiment,enum=unresolved"`
	Resolution string   `json:"resolution" jsonschema_description:"What the user should do, and why. At most 90 words."`
	Confidence string   `json:"confidence" jsonschema:"enum=high,enum=medium,enum=low"`
	Strongest  []string `json:"strongest_evidence" jsonschema_description:"Ids of up to 4 checked claims that weigh most, on either side."`
	NextProof  string   `json:"next_proof" jsonschema_description:"The one narrow check to make next. At most 35 words."`
}

// Edits are what a peer would change in the files that it owns.
type Edits struct {
	Edits []Edit `json:"edits" jsonschema_description:"Empty if your files need no change."`
}

// An Edit is one exact replacement in a file.
type Edit struct {
	File   string `json:"file"`
	Before string `json:"before" jsonschema_description:"Text that stands exactly once in the file. Empty for a new or empty file."`
	After  string `json:"after" jsonschema_description:"What replaces it."`
	Reason string `json:"reason" jsonschema_description:"At most 20 words."`
}
