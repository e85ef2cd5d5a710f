package tool

import (
	"os"
	"testing"

	"deliberate/internal/repo"
	"deliberate/internal/repo/repotest"
	"deliberate/internal/sandbox/sandboxtest"
	"deliberate/internal/seat"
)

func TestBashGivesItsExitShowsNothingToCiteAndLeavesNoCopy(t *testing.T) {
	sandboxtest.Need(t)
	v, scratch := repotest.New(t, map[string]string{"a.txt": "one"}).View(repo.Territory{}), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	kit := Kit{Allowed: []string{Bash}}
	result, shown := kit.Run(t.Context(), v, seat.ToolCall{Name: Bash, Args: `{"command":"cat a.txt; exit 3"}`})
	if result.Text != "one\n[exit 3]\n" || shown != nil {
		t.Errorf("got %+v and %v", result, shown)
	}
	kit.Close()
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
