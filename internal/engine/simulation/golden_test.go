package simulation

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"deliberate/internal/journal"
	"deliberate/internal/report"
	"deliberate/internal/report/page"
)

var record = flag.Bool("record", false, "record the golden journals that this format still lacks")

// store makes a run of a journal's text, in a project of its own.
func store(t testing.TB, text []byte) (dir string) {
	dir = filepath.Join(t.TempDir(), journal.Folder, "0101-golden")
	must(t, os.MkdirAll(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "journal.jsonl"), text, 0o600))
	return dir
}

func goldens(t testing.TB) []string {
	paths, err := filepath.Glob(filepath.Join("testdata", "format-*", "*.jsonl"))
	must(t, err)
	return paths
}

func render(log *journal.Log) ([]byte, error) {
	return page.Render(log, func(...string) string { return "" })
}

// Golden journals are never changed or removed: users have runs like them.
func TestTheJournalsOfEveryReleaseOpenWhole(t *testing.T) {
	for _, path := range goldens(t) {
		t.Run(path, func(t *testing.T) {
			text := []byte(read(t, path))
			log, err := journal.Read(store(t, text))
			must(t, err)
			var stored object
			for i, line := range bytes.Split(bytes.TrimSpace(text), []byte("\n")) {
				stored = nil
				must(t, json.Unmarshal(line, &stored))
				if kept := as[any](t, log.Entries[i]); !within(stored, kept) {
					t.Fatalf("line %d is read as %v", i+1, kept)
				}
			}
			result, shown := stored["stop"].(object)["result"].(object), as[object](t, report.Summarise(log))
			shown["changes"] = shown["edits"]
			for _, field := range []string{"outcome", "reason", "notes", "summary", "changes", "detail"} {
				if shown["state"] != "done" || !within(result[field], shown[field]) {
					t.Errorf("the run is %v, and its %s is shown as %v", shown["state"], field, shown[field])
				}
			}
			html, err := render(log)
			if must(t, err); !strings.Contains(strings.ToLower(string(html)), result["outcome"].(string)) {
				t.Error("the page does not give the outcome")
			}
		})
	}
}

// within reports whether got has all that want has. A later release may add fields.
func within(want, got any) bool {
	switch want := want.(type) {
	case object:
		fields, _ := got.(object)
		for name := range want {
			if !within(want[name], fields[name]) {
				return false
			}
		}
		return true
	case []any:
		items, _ := got.([]any)
		return slices.EqualFunc(want, items, within)
	}
	return want == nil || reflect.DeepEqual(want, got)
}

func TestEveryProtocolHasAGoldenJournalOfThisFormat(t *testing.T) {
	isolate(t)
	for _, p := range protocols {
		path := filepath.Join("testdata", fmt.Sprint("format-", journal.Version), p.Name+".jsonl")
		if _, err := os.Stat(path); err != nil && !*record {
			t.Errorf("%v; run this test with -record", err)
		} else if err != nil {
			must(t, os.MkdirAll(filepath.Dir(path), 0o755))
			must(t, os.WriteFile(path, []byte(specimen(t, p.Name)), 0o644))
		}
	}
}

// specimen returns the journal that shows the most kinds of entry in the fewest bytes.
func specimen(t *testing.T, protocol string) (best string) {
	const tries, worth = 40, 6000 // of one kind, in bytes
	cost := func(text string) int {
		n := len(text)
		for _, kind := range []string{`"settings":{`, `"reply":{`, `"fault":{`, `"decided":{`, `"write":{`, `"host":true`, `"calls":[`, `"source":`} {
			if _, entries, _ := strings.Cut(text, "\n"); strings.Contains(entries, kind) {
				n -= worth
			}
		}
		return n
	}
	for seed := range tries {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, seed, map[string]int{})
			if protocol == "settle" {
				w.play("validate")
			}
			w.play(protocol)
			text := strings.ReplaceAll(read(t, filepath.Join(w.dir, "journal.jsonl")), w.project, "/project")
			if best == "" || cost(text) < cost(best) {
				best = text
			}
		})
	}
	return best
}
