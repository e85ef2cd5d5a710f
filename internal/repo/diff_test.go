package repo_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deliberate/internal/repo"
)

// history commits each set of files in turn to a new repository.
func history(t *testing.T, commits ...map[string]string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	git := func(args ...string) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	git("init", "-q")
	for _, files := range commits {
		for name, text := range files {
			path := filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		git("add", ".")
		git("commit", "-qm", "Change files")
	}
	return dir
}

func TestADiffWithholdsWhatAViewDoesAndNamesWhatItLeavesOut(t *testing.T) {
	key := func(middle string) string {
		filler := strings.Repeat(strings.Repeat("A", 64)+"\n", 9)
		return "-----BEGIN PRIVATE KEY-----\n" + filler + strings.Repeat(middle, 16) + "\n" + filler + "-----END PRIVATE KEY-----\n"
	}
	dir := history(t,
		map[string]string{"app/conf.txt": key("OLDK"), "app/a b.go": "one\n"},
		map[string]string{
			"app/conf.txt": key("NEWK"), "app/a b.go": "two\n", "app/.env": "hunter2\n", "app/logo.png": "\x00",
			"app/big.lock": strings.Repeat("a line\n", repo.MaxDiff/7), "outside.go": "elsewhere\n",
		})
	d, err := repo.Compare(filepath.Join(dir, "app"), "HEAD~1")
	if err != nil {
		t.Fatal(err)
	}
	if want := "--- a/a b.go\n+++ b/a b.go\n@@ -1 +1 @@\n-one\n+two\n"; d.Text != want {
		t.Errorf("the diff is:\n%s", d.Text)
	}
	if len(d.Unshown) != 4 || !slices.Equal(d.Hunks, []repo.Span{{Path: "a b.go", From: 1, To: 1}}) {
		t.Errorf("unshown: %q, hunks: %v", d.Unshown, d.Hunks)
	}
}

func TestACommitIsReadWhateverIsCheckedOut(t *testing.T) {
	r, err := repo.OpenAt(history(t, map[string]string{"a.go": "one\n", ".env": "hunter2\n"}, map[string]string{"a.go": "two\n", "b.go": "new\n"}), "HEAD~1")
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if text, err := r.View(repo.Territory{}).Read("a.go"); text != "one\n" || len(r.Files()) != 1 {
		t.Errorf("a.go is %q (%v), among %v", text, err, r.Files())
	}
	if !r.Exists(".env") || r.Exists("b.go") {
		t.Error("Exists does not go by the commit")
	}
}
