//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheCIRecipeAnnotatesChangedPlansAndObeysNoName(t *testing.T) {
	t.Parallel()
	script, err := filepath.Abs("../../integrations/ci/plans.sh")
	must(t, err)
	b := newBench(t)
	must(t, unpack("skeptics", b.work))
	// sh returns what a command printed, less the log, which the runner is told not to obey.
	sh := func(want int, command string) string {
		t.Helper()
		cmd := exec.Command("sh", "-ec", `commit() { git add -A; git -c user.name=test -c user.email=test@example.com commit -qm x; }; `+command, script)
		cmd.Dir, cmd.Env = b.path("."), append(b.player.environment(filepath.Join(b.work, "home")), "PATH="+os.Getenv("PATH"))
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != want {
			t.Fatalf("%s: %v, want exit code %d\n%s", command, err, want, out)
		}
		return regexp.MustCompile(`(?s)::stop-commands::\w{32}\n.*::\w{32}::\n`).ReplaceAllString(string(out), "")
	}
	expect := func(out, pattern string) {
		t.Helper()
		if !regexp.MustCompile(pattern).MatchString(out) {
			t.Errorf("got:\n%s\nwant a match of %s", out, pattern)
		}
	}
	faulty := []byte("1. Modify `jobs/missing.go` to retry.\n")
	b.write("plans/old.md", faulty)
	b.write("../outside.md", faulty)
	expect(sh(0, `git init -q; commit; "$0" HEAD`), `\A\z`)
	sh(128, `"$0" no-such-commit`)

	b.write("plans/$(touch fired) x\n::error::forged.md", faulty)
	must(t, os.Symlink("../../outside.md", b.path("plans/link.md")))
	expect(sh(1, `commit; "$0" HEAD~`), `\A::error file=plans/\$\(touch fired\) x%0A%3A%3Aerror%3A%3Aforged.md,line=1,.*missing.go.*\n\z`)

	b.run(0, apiPanel...)
	b.write("plan.md", append(b.read("../original.md"), '\n'))
	b.write("jobs/queue.go", []byte("package jobs\n"))
	expect(sh(0, `commit; "$0" HEAD~`), `\A::warning::Evidence`)

	sh(0, `git checkout -q HEAD~ -- jobs`)
	validate := `MODEL=anthropic/claude-sonnet-5-5 "$0" HEAD~ plan.md`
	must(t, b.player.cast(nil, b.path("../skeptic.part")))
	expect(sh(1, validate), `(?m)^::error file=plan.md,line=3,title=no-dispatch::`)
	must(t, b.player.cast(nil))
	expect(sh(1, validate), `could not finish on a plan \(exit 3\)`)
	sh(0, "test ! -e fired")
}
