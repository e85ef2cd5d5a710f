package gemini

import (
	"strings"

	"google.golang.org/genai"

	"deliberate/internal/seat"
)

// minProBudget is the least that Gemini 2.5 Pro, which always thinks, takes.
const minProBudget = 128

// thinking returns the call's level as a budget for Gemini 2, and by name for
// later models, which cannot stop thinking.
func thinking(id string, call seat.Call) *genai.ThinkingConfig {
	if call.Thinking == "" {
		return nil
	}
	least, floor := seat.Minimal, 0
	if strings.Contains(id, "-pro") {
		least, floor = seat.Low, minProBudget
	}
	if strings.HasPrefix(id, "gemini-2") {
		budget := max(call.Thinking.Budget(call.MaxTokens), floor)
		return &genai.ThinkingConfig{ThinkingBudget: new(int32(budget))}
	}
	level := call.Thinking.Within(least, seat.High)
	return &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevel(strings.ToUpper(string(level)))}
}
