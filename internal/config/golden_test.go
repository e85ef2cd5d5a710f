package config

import (
	"path/filepath"
	"reflect"
	"testing"

	"deliberate/internal/price"
)

// The files of a format are never changed or removed: users have ones like them.
func TestTheFilesOfFormat1KeepTheirMeaning(t *testing.T) {
	dir := filepath.Join("testdata", "format-1")
	want := Config{
		Version: 1,
		Model:   "anthropic/claude-sonnet-5-5@medium",
		Seats:   map[string]Mode{"revise": {Model: "openai/big"}, "revise.delivery": {Model: "host", Thinking: "low", Tools: []string{"read", "grep"}}},
		Tiers:   map[string]Mode{"standard": {Model: "desk/small"}, "reasoning": {Thinking: "high"}},
		Advise:  &Mode{Model: "google/big", Thinking: "high", Tools: []string{"read", "bash"}},
		Plan:    &Mode{Model: "router/big", Path: "docs/PLAN.md"},
		Providers: map[string]Provider{
			"router": {BaseURL: "https://router.example/v1", KeyVariable: "ROUTER_API_KEY"},
			"desk":   {BaseURL: "http://localhost:8080/v1"},
		},
		Prices: price.Table{"router/big": {Input: 0.4, Output: 1.6, CacheRead: 0.04, CacheWrite: 0.5}},
	}
	if got, err := load(filepath.Join(dir, "config.json"), ownFile); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	project := Project{
		Territories: []Territory{{Name: "api", Globs: []string{"api/**", "Makefile"}}},
		Personas:    map[string]Persona{"auditor": {Lens: "claims that need a source", About: "You check facts."}},
	}
	if got, err := LoadProject(dir); err != nil || !reflect.DeepEqual(got, project) {
		t.Errorf("got %+v, %v", got, err)
	}
}
