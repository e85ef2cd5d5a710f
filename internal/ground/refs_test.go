package ground

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReferencesFindsPathsAndSymbols(t *testing.T) {
	for _, c := range []struct{ markdown, want string }{
		{"Edit `a/b.go`, then config.go:27.", "a/b.go config.go:27"},
		{"See [the rules](./docs/rules.md) and https://example.com/a/b.go.", "docs/rules.md"},
		{"Edit `src\\win.cs`, `my app/main.py` and the Makefile", "src/win.cs my app/main.py Makefile"},
		{"Wrap `DB.retry` and `s.mu`", "DB DB.retry s.mu"},
		{"Add `(*Server).admit() bool`", "Server Server.admit"},
		{"Add `func (db *DB) RunTx()` and `Pool::take`", "DB DB.RunTx Pool Pool.take"},
		{"Plain words are not names, but schedule() and retryCount and `open` are", "schedule retryCount open"},
		{"Run `go test ./store -run x`", "store"},
	} {
		var got []string
		for _, r := range References(c.markdown) {
			s := strings.TrimPrefix(r.Qualifier+"."+r.Name, ".") + r.Path
			if r.At > 0 {
				s += fmt.Sprint(":", r.At)
			}
			got = append(got, s)
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("References(%q) = %q, want %q", c.markdown, got, c.want)
		}
	}
}

func TestReferencesCarryTheirLineAndSetting(t *testing.T) {
	plan := "# a.go\r\n\r\n- `Load`\r\n\r\n  ```\r\n  save(x)\r\n  go test ./b\r\n  ```\r\nc.go"
	want := []Ref{
		{Line: 1, Setting: Prose, Path: "a.go"},
		{Line: 3, Setting: Inline, Name: "Load"},
		{Line: 6, Setting: Block, Name: "save", Called: true},
		{Line: 7, Setting: Command, Path: "b"},
		{Line: 9, Setting: Prose, Path: "c.go"},
	}
	if diff := cmp.Diff(want, References(plan)); diff != "" {
		t.Error(diff)
	}
}

func TestResolveCompletesPartialPaths(t *testing.T) {
	tree := NewTree([]string{"api/config.go", "worker/config.go", "worker/queue/pop.go", "pop.go", "a/x.go", "b/x.go", "c/x.go", "d/x.go"})
	for written, want := range map[string]string{
		"pop.go":                      "pop.go",
		"queue/pop.go":                "worker/queue/pop.go",
		"config.go":                   "worker/config.go",
		"queue":                       "worker/queue",
		"../api/config.go":            "api/config.go",
		"/ci/app/worker/queue/pop.go": "worker/queue/pop.go",
		"ueue/pop.go":                 "",
		"x.go":                        "",
	} {
		if got := strings.Join(tree.Resolve(written, []string{"worker/run.go"}), " "); got != want {
			t.Errorf("Resolve(%q) = %q, want %q", written, got, want)
		}
	}
}
