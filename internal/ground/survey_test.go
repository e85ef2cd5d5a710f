package ground

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"deliberate/internal/repo"
)

const shopPlan = "Change `Queue.Pop` in `queue/queue.go` and `Handle` in `api/api.go`. Add a migration.\n"

// shop returns a small project, with the given files added or replaced.
func shop(more map[string]string) map[string]string {
	files := map[string]string{
		"plans/plan.md":            shopPlan,
		"plans/spec.md":            "Orders ship once.\n",
		"queue/queue.go":           "package queue\n\ntype Queue struct{}\n\n// Pop takes one.\nfunc (q *Queue) Pop() {\n}\n",
		"queue/queue_test.go":      "package queue\n\nfunc TestPop() {\n\tq.Pop()\n}\n",
		"queue/size.go":            "package queue\n\nconst size = 1\n",
		"api/api.go":               "package api\n\nfunc Handle() {\n}\n",
		"worker/worker.go":         "package worker\n\nimport \"shop/queue\"\n\nfunc drain() {\n\tq.Pop()\n}\n",
		"stack/stack.go":           "package stack\n\nfunc (s *Stack) Pop() {\n}\n\nfunc clear() {\n\ts.Pop()\n}\n",
		"vendor/x/x.go":            "package x\n\nimport \"shop/queue\"\n\nfunc x() {\n\tq.Pop()\n}\n",
		"other/Makefile":           "all:\n",
		"Makefile":                 "test:\n",
		".github/workflows/ci.yml": "on: push\n",
		"migrations/001.sql":       "CREATE TABLE orders (id int);\n",
	}
	maps.Copy(files, more)
	return files
}

// padding returns a comment of about size bytes.
func padding(size int) string { return "\n" + strings.Repeat("// padding padding.\n", size/20) + "\n" }

func open(t *testing.T, files map[string]string) *repo.Repo {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	r, err := repo.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

// survey maps plans/plan.md, with plans/spec.md if files has it.
func survey(t *testing.T, files map[string]string) *Map {
	t.Helper()
	spec := "plans/spec.md"
	if files[spec] == "" {
		spec = ""
	}
	m, err := Survey(t.Context(), open(t, files), "plans/plan.md", spec)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func wantFiles(t *testing.T, got map[string]float64, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.Fields(want), slices.Sorted(maps.Keys(got))); diff != "" {
		t.Error(diff)
	}
}

func TestCodebaseIsNamedFilesTheirCallersAndTheirTests(t *testing.T) {
	wantFiles(t, survey(t, shop(nil)).code, "api/api.go queue/queue.go queue/queue_test.go worker/worker.go")
}

func TestDeliveryIsThePipelineAboveThePlansWork(t *testing.T) {
	wantFiles(t, survey(t, shop(nil)).delivery, ".github/workflows/ci.yml Makefile migrations/001.sql")
}

func TestDeliveryHoldsTheRulesAndChecksOfWhatThePlanTouches(t *testing.T) {
	m := survey(t, map[string]string{
		"plans/plan.md":           "Create `notes/next/1.txt`. Run `go test ./tools/lint`.",
		"notes/README":            "One line each.",
		"design/README":           "Unrelated.",
		"migrations/001.sql":      "-- The plan does not touch the database.",
		"tools/lint/lint_test.go": "package lint",
	})
	wantFiles(t, m.delivery, "notes/README tools/lint/lint_test.go")
}

func TestANewFileIsNotTakenForItsNamesake(t *testing.T) {
	m := survey(t, shop(map[string]string{"plans/plan.md": "Create `api/stack.go`. Keep `stack.go` short."}))
	wantFiles(t, m.code, "api/api.go")
}

func TestAPlanWithoutPathsIsPlacedByItsSymbols(t *testing.T) {
	m := survey(t, map[string]string{
		"plans/plan.md":      "Make `charge_card()` idempotent.",
		"pay/cards.py":       "def charge_card():\n    pass\n",
		"web/checkout.py":    "def buy():\n    charge_card()\n",
		"web/home.py":        "def home():\n    pass\n",
		"test/test_cards.py": "def test_import():\n    pass\n",
	})
	wantFiles(t, m.code, "pay/cards.py test/test_cards.py web/checkout.py")
}

func TestACommonNameBringsInNoCallers(t *testing.T) {
	files := shop(nil)
	for i := range maxSpread {
		files["many/"+strings.Repeat("a", i+1)+".go"] = files["worker/worker.go"]
	}
	wantFiles(t, survey(t, files).code, "api/api.go queue/queue.go queue/queue_test.go")
}

func TestSurveyReportsWhatStoppedIt(t *testing.T) {
	r := open(t, shop(nil))
	for _, c := range [][2]string{{"gone.md", ""}, {"plans/plan.md", "gone.md"}} {
		if _, err := Survey(t.Context(), r, c[0], c[1]); !errors.Is(err, repo.ErrNotFound) {
			t.Errorf("Survey(%q) = %v, want not found", c, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Survey(ctx, r, "plans/plan.md", ""); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled survey returned %v", err)
	}
}
