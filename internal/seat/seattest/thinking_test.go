package seattest_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"deliberate/internal/seat"
	"deliberate/internal/seat/anthropic"
	"deliberate/internal/seat/gemini"
	"deliberate/internal/seat/ollama"
	"deliberate/internal/seat/openai"
)

func TestThinkingReachesEachProviderInItsOwnForm(t *testing.T) {
	server := serve(t, ok)
	levels := [...]seat.Thinking{"", seat.Off, seat.Minimal, seat.Medium, seat.XHigh, seat.Max}
	for i, c := range []struct {
		model seat.Model
		field string
		want  [len(levels)]string
	}{
		{must(anthropic.New("claude-sonnet-5-5")), "output_config.effort", [...]string{"", "low", "low", "medium", "xhigh", "max"}},
		{must(anthropic.New("claude-opus-4-6")), "thinking.type", [...]string{"", "disabled", "adaptive", "adaptive", "adaptive", "adaptive"}},
		{must(anthropic.New("claude-opus-4-6")), "output_config.effort", [...]string{"", "", "low", "medium", "high", "max"}},
		{must(anthropic.New("claude-sonnet-4-5-20250929")), "thinking.budget_tokens", [...]string{"", "", "1024", "8192", "20480", "24576"}},
		{must(openai.New(modelID)), "reasoning.effort", [...]string{"", "none", "minimal", "medium", "xhigh", "max"}},
		{must(openai.New("gpt-4.1")), "reasoning", [len(levels)]string{}},
		{openai.Compatible(modelID, server.URL+"/v1", ""), "reasoning_effort", [...]string{"", "none", "minimal", "medium", "xhigh", "max"}},
		{must(gemini.New("gemini-3.8-flash")), "generationConfig.thinkingConfig.thinkingLevel", [...]string{"", "MINIMAL", "MINIMAL", "MEDIUM", "HIGH", "HIGH"}},
		{must(gemini.New("gemini-3.1-pro")), "generationConfig.thinkingConfig.thinkingLevel", [...]string{"", "LOW", "LOW", "MEDIUM", "HIGH", "HIGH"}},
		{must(gemini.New("gemini-2.5-flash")), "generationConfig.thinkingConfig.thinkingBudget", [...]string{"", "0", "1024", "8192", "20480", "24576"}},
		{ollama.New(server.URL, modelID), "think", [...]string{"", "false", "true", "true", "true", "true"}},
		{ollama.New(server.URL, "gpt-oss:20b"), "think", [...]string{"", "low", "low", "medium", "high", "high"}},
	} {
		for j, level := range levels {
			call := hello
			call.Thinking, call.MaxTokens = level, 32_000
			must(c.model.Generate(t.Context(), call))
			requests := server.Requests()
			if got := gjson.GetBytes(requests[len(requests)-1].Body, c.field).String(); got != c.want[j] {
				t.Errorf("case %d at %q: %s is %q, want %q", i, level, c.field, got, c.want[j])
			}
		}
	}
}

func TestAPingCarriesNoBudgetThatItHasNoRoomFor(t *testing.T) {
	server, call := serve(t, ok), hello
	call.Thinking = seat.High
	must(must(anthropic.New("claude-sonnet-4-5")).Generate(t.Context(), call))
	if got := gjson.GetBytes(server.Requests()[0].Body, "thinking"); got.Exists() {
		t.Errorf("got %s", got)
	}
}
