package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deliberate/internal/repo/repotest"
)

func TestEachValueComesFromTheMostParticularEntryThatHasIt(t *testing.T) {
	c, err := parse([]byte(`{"model": "a/any@low",
		"seats": {"revise": "b/all", "revise.data": {"thinking": "max"}, "critic": {"tools": ["read"]}, "lead": "host"},
		"tiers": {"reasoning": {"thinking": "high", "tools": ["grep"]}}}`), ownFile)
	if err != nil {
		t.Fatal(err)
	}
	for seat, want := range map[[3]string]string{
		{"debate", "mom"}:                    "a/any@low ",
		{"revise", "code"}:                   "b/all ",
		{"revise", "data"}:                   "b/all@max ",
		{"consensus", "critic", "reasoning"}: "a/any@high read",
		{"peers", "lead", "reasoning"}:       "host grep",
	} {
		if got := c.ModelFor(seat[0], seat[1], seat[2]) + " " + strings.Join(c.ToolsFor(seat[0], seat[1], seat[2]), ","); got != want {
			t.Errorf("%s: got %q, want %q", seat, got, want)
		}
	}
}

func TestAFaultInOurFileIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"Model": "host"}`:                                          `unknown key "Model"`,
		`{"model": null}`:                                            "model must be a string",
		`{"tiers": {"fast": "host"}}`:                                `unknown key "tiers.fast"`,
		`{"seats": {"a": {"tools": ["bash"]}}}`:                      "seats.a.tools[0] must be one of",
		`{"providers": {"p": {"base_url": "http://a", "key": "k"}}}`: `unknown key "providers.p.key"`,
		`{"prices": {"a/b": {"input": -1}}}`:                         "prices.a/b.input must be a number",
		`{"version": 2, "added": 1}`:                                 "newer than this release",
		"{}\n{}":                                                     "line 2",
	} {
		if _, err := parse([]byte(text), ownFile); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestUnderPiItsModelsSitOnItsLogin(t *testing.T) {
	withPi(t, `{"plan": {"model": {"provider": "google", "id": "g"}, "thinking": "high"}}`)
	t.Setenv("PI_CODING_AGENT", "true")
	if mode, err := (Config{}).Mode(Plan, "planner"); err != nil || mode.Model != "pi/google/g@high" {
		t.Errorf("got %q and %v", mode.Model, err)
	}
}

func TestARepositorySetsNothingButTerritoriesAndPersonas(t *testing.T) {
	for text, key := range map[string]string{
		`{"model": "host"}`: "model",
		`{"providers": {}}`: "providers",
		`{"seats": {}}`:     "seats",
		`{"plan": {}}`:      "plan",
		`{"territories": [{"name": "a", "globs": ["b"], "command": "c"}]}`: "territories[0].command",
		`{"personas": {"a": {"lens": "b", "about": "c", "model": "d"}}}`:   "personas.a.model",
	} {
		_, err := LoadProject(repotest.Write(t, t.TempDir(), map[string]string{ProjectFile: text}))
		if err == nil || !strings.Contains(err.Error(), `unknown key "`+key+`"`) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestARepositorysFileIsNoLink(t *testing.T) {
	dir := repotest.Write(t, t.TempDir(), map[string]string{"other.json": "{}"})
	if err := os.Symlink("other.json", filepath.Join(dir, ProjectFile)); err != nil {
		t.Skip(err)
	}
	if _, err := LoadProject(dir); err == nil {
		t.Error("the link was followed")
	}
}
