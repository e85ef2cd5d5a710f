package seat

import (
	"fmt"
	"slices"
	"strings"
)

// Thinking is how hard a model is asked to reason. The zero value leaves that
// to the provider. An adapter sends the nearest level that its API has.
type Thinking string

// The levels of thinking.
const (
	Off     Thinking = "off"
	Minimal Thinking = "minimal"
	Low     Thinking = "low"
	Medium  Thinking = "medium"
	High    Thinking = "high"
	XHigh   Thinking = "xhigh"
	Max     Thinking = "max"
)

// budgets gives each level in tokens, for the APIs that count them.
var budgets = map[Thinking]int{Off: 0, Minimal: 1024, Low: 2048, Medium: 8192, High: 16384, XHigh: 20480, Max: 24576}

// Check reports a word that is no level.
func (t Thinking) Check() error {
	if _, ok := budgets[t]; !ok {
		return fmt.Errorf("%q is no thinking level; use off, minimal, low, medium, high, xhigh or max", t)
	}
	return nil
}

// Budget returns the level as tokens of reasoning, leaving a fifth of maxTokens
// for the answer. It is zero where that leaves too few to think with, as in a ping.
func (t Thinking) Budget(maxTokens int) int {
	if room := maxTokens * 4 / 5; room >= budgets[Minimal] {
		return min(budgets[t], room)
	}
	return 0
}

// Within returns the level nearest to t from least to most.
func (t Thinking) Within(least, most Thinking) Thinking {
	levels := []Thinking{least, t, most}
	slices.SortFunc(levels, func(a, b Thinking) int { return budgets[a] - budgets[b] })
	return levels[1]
}

// CutThinking splits a name such as anthropic/ID@high. Any other @ belongs to
// the model's id.
func CutThinking(name string) (model string, level Thinking) {
	if at := strings.LastIndex(name, "@"); at >= 0 && Thinking(name[at+1:]).Check() == nil {
		return name[:at], Thinking(name[at+1:])
	}
	return name, ""
}
