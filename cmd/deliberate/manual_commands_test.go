package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"deliberate/internal/journal"
)

// scenes are the states in which a reader may type a command. Each is the commands
// that lead to it, in the project of the manual fixture.
var scenes = [][]string{
	{"deliberate revise plan.md --territory code=jobs --territory data=db --territory delivery=Makefile --model anthropic/m"},
	{"deliberate revise plan.md --territory code=jobs"},
	{"deliberate debate draft.md"},
	{"deliberate debate draft.md --reviewers hemingway,sedaris --model anthropic/m"},
	{"deliberate panel draft.md --reviewers hemingway,sedaris --model anthropic/summary"},
	{"deliberate validate plan.md --model anthropic/m --seat skeptic-3=anthropic/lone"},
	{"deliberate harden plan.md --model anthropic/satisfied"},
	{"deliberate revise plan.md --territory code=jobs --model anthropic/m", "deliberate undo"},
	{"deliberate revise plan.md --territory code=jobs --model anthropic/m"},
	{"deliberate plan retries --model anthropic/planner"},
}

// samples fills in the placeholders of a synopsis. Of those that begin at one place, the first is taken.
var samples = strings.NewReplacer(
	"--accept PLAN", "--accept PLAN", // the name of harden's gate
	"PLAN.md", "PLAN.md",
	"--reviewers NAME,NAME", "--reviewers hemingway,sedaris",
	"--milestone NAME", "--milestone job-retries",
	"ROLE --peer", "operator --peer", // the two must differ
	"PEER=GLOB", "peer-a=jobs",
	"--page N", "--page 1",
	"--seat NAME=MODEL", "--seat code=host",
	"PLAN", "plan.md", "SPEC", "spec.md", "DRAFT", "draft.md", "FILE", "spec.md", "DIR", ".",
	"TASK", "'retry failed jobs'", "QUESTION", "'retry where?'", "TEXT", "'some words'", "ROLE", "tester", "COMMAND", "codex",
	"RUN", `"$RUN"`, "KEY", "investigate/code", "NAME", "code", "GLOB", "jobs", "MODEL", "anthropic/m", " N ", " 2 ",
)

// uninstalled matches the refusal of an agent CLI, which comes after all else about a command has been accepted.
var uninstalled = regexp.MustCompile(`(?m)^deliberate: model \S+: \S+ is not on PATH$`)

// A reader types commands into a shell that has only deliberate, git and a loopback provider.
type reader struct {
	player *player
	bin    string
	scenes []string // folders, of which each command gets a copy
}

func newReader(t *testing.T) *reader {
	r := &reader{player: newPlayer(), bin: t.TempDir()}
	t.Cleanup(r.player.server.Close)
	for _, name := range []string{"deliberate", "git"} {
		path, err := exec.LookPath(name)
		must(t, err)
		must(t, os.Symlink(path, filepath.Join(r.bin, name)))
	}
	blank := t.TempDir()
	for _, name := range []string{"manual", "jobs", "essay", "skeptics"} {
		must(t, unpack(name, blank))
	}
	var parts []string
	for name := range strings.FieldsSeq("delivery panellist-code panellist-data reviser hemingway sedaris summary moderator planner satisfied lone skeptic anyone") {
		parts = append(parts, filepath.Join(blank, name+".part"))
	}
	must(t, r.player.cast(nil, parts...))
	if out, code := r.types(t, blank, "set -e; . ../prepare.sh"); code != 0 {
		t.Fatalf("prepare the project: %s", out)
	}
	for _, lines := range scenes {
		scene := t.TempDir()
		must(t, os.CopyFS(scene, os.DirFS(blank)))
		for _, line := range lines {
			if out, code := r.types(t, scene, line); code == 2 || code == 3 {
				t.Fatalf("%s exits %d:\n%s", line, code, out)
			}
		}
		r.scenes = append(r.scenes, scene)
	}
	return r
}

// types runs a line in the project of work, with $RUN set to its latest run.
func (r *reader) types(t *testing.T, work, line string) (output string, code int) {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir = filepath.Join(work, "project")
	latest, _ := journal.Find(cmd.Dir, "") // there may be none yet
	cmd.Env = append(r.player.environment(filepath.Join(work, "home")),
		"PATH="+r.bin, "RUN="+filepath.Base(latest), "HF_ENDPOINT="+r.player.server.URL, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// follows returns an error unless, in some scene, the line ends in anything but a usage error or a crash.
func (r *reader) follows(t *testing.T, line string) error {
	var refusals []string
	for _, scene := range r.scenes {
		work := t.TempDir()
		must(t, os.CopyFS(work, os.DirFS(scene)))
		out, code := r.types(t, work, line)
		if slices.Contains([]int{0, 1, 3, 4}, code) || uninstalled.MatchString(out) {
			t.Logf("exit %d: %s", code, line)
			return nil
		}
		if !slices.Contains(refusals, out) {
			refusals = append(refusals, out)
		}
	}
	return fmt.Errorf("%s\nworks in no scene; mend the page, or add a scene, a sample or a file of the fixture:\n%s", line, strings.Join(refusals, ""))
}

func TestEveryCommandInTheManualRuns(t *testing.T) {
	r := newReader(t)
	for _, wrong := range []string{"revize plan.md", "revise plan.md --no-such-flag", "revise no-such.md", "decide --reject E99"} {
		if r.follows(t, "deliberate "+wrong) == nil {
			t.Errorf("%s passes for a command", wrong)
		}
	}
	eachPage(t, func(t *testing.T, path string, page manualPage) {
		t.Parallel()
		for _, span := range page.spans {
			if filepath.Base(path) != "protocols.md" {
				span += " --help" // a sentence may name a command without its arguments
			}
			page.blocks = append(page.blocks, span)
		}
		for _, synopsis := range page.blocks {
			for _, line := range spellings(synopsis) {
				// Nothing here would end a wait, or read a pipe.
				line, _, _ = strings.Cut(strings.ReplaceAll(line, "--wait 40s", "--wait 1ms"), " | ")
				if err := r.follows(t, samples.Replace(line+" ")); err != nil {
					t.Error(err)
				}
			}
		}
	})
}
