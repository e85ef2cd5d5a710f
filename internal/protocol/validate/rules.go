package validate

import "slices"

// A Subject is the kind of thing under attack.
type Subject string

// Each subject has its own attacks and its own report.
const (
	Plan           Subject = "plan"
	Spec           Subject = "spec"
	Implementation Subject = "implementation"
)

var categories = map[Subject][]string{
	Plan:           {"ordering", falseAssumption, "unverifiable", "no-rollback", "missing-migration", "hidden-coupling", "other"},
	Spec:           {"ambiguity", "missing-requirement", "contradiction", "untestable", "malicious-compliance", "other"},
	Implementation: {"claim-vs-reality", "failure-path", "edge-case", "concurrency", "resource", "regression", "other"},
}

const falseAssumption = "false-assumption"

func (in Input) categories() []string {
	if in.Subject == Implementation && in.Name != "" {
		return append([]string{"unimplemented-step", "unplanned-change"}, categories[in.Subject]...)
	}
	return categories[in.Subject]
}

// A Severity says how much a fault would cost.
type Severity string

// Only code can be Critical. Never is no finding's severity, and as a threshold
// lets everything pass.
const (
	Low      Severity = "low"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
	Never    Severity = "never"
)

var scale = []Severity{Low, Medium, High, Critical, Never}

// Severities returns those that a finding on s may have, the lowest first.
func (s Subject) Severities() []Severity {
	if s == Implementation {
		return scale[:4:4]
	}
	return scale[:3:3]
}

func (s Severity) rank() int { return slices.Index(scale, s) }

// Reaches reports whether s is at or above a threshold.
func (s Severity) Reaches(threshold Severity) bool { return s.rank() >= threshold.rank() }

// Icon returns the mark of s in the report on a subject.
func (s Severity) Icon(subject Subject) string {
	return []string{"🔴", "🟠", "🟡", "⚪"}[len(subject.Severities())-1-s.rank()]
}

// mode returns the commonest of levels, and of equally common ones the highest.
func mode(levels []Severity) (best Severity) {
	count := map[Severity]int{}
	for _, level := range levels {
		if count[level]++; count[level] > count[best] || count[level] == count[best] && level.Reaches(best) {
			best = level
		}
	}
	return best
}

// A Gate says how many votes confirm a finding.
type Gate string

// The gates.
const (
	AnyOne    Gate = "any-one"
	Majority  Gate = "2-of-3"
	Unanimous Gate = "unanimous"
)

// majority is more than half of the skeptics.
const majority = Skeptics/2 + 1

// Votes returns how many votes the gate asks for, or 0 if there is no such gate.
func (g Gate) Votes() int {
	return map[Gate]int{AnyOne: 1, Majority: majority, Unanimous: Skeptics}[g]
}

// quorum is how many skeptics must answer. One may confirm a finding, but cannot
// clear an artifact alone.
func (g Gate) quorum() int { return max(g.Votes(), majority) }
