package config

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"deliberate/internal/repo/repotest"
)

// withPi gives pi a deliberate.json, and returns its path.
func withPi(t *testing.T, text string) string {
	dir := repotest.Write(t, t.TempDir(), map[string]string{"deliberate.json": text})
	t.Setenv("PI_CODING_AGENT_DIR", dir)
	t.Setenv("PI_CODING_AGENT", "")
	return filepath.Join(dir, "deliberate.json")
}

func TestPisFileIsValidAsItStands(t *testing.T) {
	path := withPi(t, "\ufeff"+`{"plan": {"model": {"provider": "google", "id": "g"}, "thinking": "high", "tools": ["read"], "path": "~/P.md"}}`)
	got, err := Config{Model: "local"}.Mode(Plan, "planner")
	want := Mode{Model: "gemini/g@high", Thinking: "high", Tools: []string{"read"}, Path: "~/P.md", Source: path}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestOneFaultInPisFileSpoilsAllOfItAndIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"model": "local"}`:                     `unknown key "model"`,
		`{"Advise": {}}`:                         `unknown key "Advise"`,
		`{"advise": {"path": "P.md"}}`:           `unknown key "advise.path"`,
		`{"plan": null}`:                         "plan must be an object",
		`{"plan": {"model": "openai/x"}}`:        "plan.model must be an object",
		`{"plan": {"model": {"provider": "x"}}}`: "plan.model.id must be a string",
		`{"plan": {"thinking": "lots"}}`:         `plan.thinking: "lots" is no thinking level`,
		`{"plan": {"tools": ["read", 1]}}`:       "plan.tools must be a list of strings",
		`{"plan": {"path": " "}}`:                "plan.path must be a string",
		`[]`:                                     "the file must be an object",
		"{\n,":                                   "line 2",
	} {
		withPi(t, text)
		if _, err := (Config{}).Mode(Advise, "advisor"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestOurOwnConfigComesBeforePis(t *testing.T) {
	withPi(t, `{"advise": {"model": {"provider": "pi", "id": "x"}, "thinking": "low"}}`)
	for text, want := range map[string]ModelName{
		`{"model": "own/any"}`:                                                             "pi/x@low",
		`{"seats": {"advise": "own/seat"}}`:                                                "own/seat@low",
		`{"seats": {"advisor": "host"}}`:                                                   "host",
		`{"model": "own/any", "advise": {}}`:                                               "own/any",
		`{"advise": {"model": "own/x@max", "thinking": "off"}}`:                            "own/x@max",
		`{"seats": {"advise": "host"}, "advise": {"model": {"provider": "a", "id": "b"}}}`: "a/b",
	} {
		c, err := parse([]byte(text), ownFile)
		if err != nil {
			t.Fatal(err)
		}
		if mode, err := c.Mode(Advise, "advisor"); err != nil || mode.Model != want {
			t.Errorf("%s: got %q and %v, want %q", text, mode.Model, err, want)
		}
	}
}
