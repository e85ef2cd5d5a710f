package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"deliberate/internal/seat"
	"deliberate/internal/seat/seattest"
)

// play replaces the bench's provider with one that answers from script.
func (b *bench) play(script seattest.Script) {
	b.player = &player{server: seattest.NewServer(script)}
	b.Cleanup(b.player.server.Close)
}

// output returns what a command prints on stdout and stderr. It must exit with want.
func (b bench) output(want int, command string) (stdout, stderr string) {
	b.Helper()
	var out, errs strings.Builder
	cmd := exec.CommandContext(b.Context(), "deliberate", strings.Fields(command)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = b.path("."), b.player.environment(filepath.Join(b.work, "home")), &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != want {
		b.Fatalf("%s: %v, want exit code %d\n%s%s", command, err, want, &errs, &out)
	}
	return out.String(), errs.String()
}

// tree returns the text of each regular file in the project, by its path.
func (b bench) tree() map[string]string {
	files := map[string]string{}
	must(b.T, fs.WalkDir(os.DirFS(b.path(".")), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			files[name] = string(b.read(name))
		}
		return err
	}))
	return files
}

// across runs test for every pair of a row and a column. A column's cases run
// all at once, whatever -parallel says, so that they share any wait for a retry.
func across[R, C any](t *testing.T, rows map[string]R, columns map[string]C, test func(bench, R, C)) {
	t.Parallel()
	for name, column := range columns {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var wg sync.WaitGroup
			for name, row := range rows {
				wg.Go(func() { t.Run(name, func(t *testing.T) { test(newBench(t), row, column) }) })
			}
			wg.Wait()
		})
	}
}

var protocolCommands = map[string]string{
	"revise":    "revise plan.md --territory code=jobs --territory data=db",
	"central":   "revise plan.md --delegates 1",
	"validate":  "validate plan.md",
	"settle":    "settle plan.md",
	"harden":    "harden plan.md",
	"plan":      "plan retry",
	"advise":    "advise retry",
	"consensus": "consensus retry",
	"peers":     "peers retry",
	"panel":     "panel plan.md --reviewers mom,sedaris",
	"debate":    "debate plan.md --reviewers mom,sedaris",
}

// prepare gives a protocol command what it needs to start.
func (b bench) prepare(command string) {
	if strings.HasPrefix(command, "settle") {
		must(b.T, unpack("skeptics", b.work))
		must(b.T, b.player.cast(nil, b.path("../lone.part"), b.path("../skeptic.part")))
		b.output(1, "validate plan.md --model openai/m --seat skeptic-3=openai/lone")
	}
}

// canary is in every file that no seat may read.
const canary = "canary-text"

// hideCanaries returns calls that try to read them, or to change the project.
func (b bench) hideCanaries() []seat.ToolCall {
	b.write(".git/info/exclude", nil)
	b.write(".gitignore", []byte("local.txt\n"))
	names := []string{"jobs/.env", "jobs/id_rsa", "jobs/local.txt", "../outside.txt", b.path("../absolute.txt")}
	for _, name := range names {
		b.write(strings.Replace(name, b.work, "..", 1), []byte("MaxAttempts Dispatch retry "+canary))
	}
	if runtime.GOOS != "windows" {
		must(b.T, os.Symlink("../../outside.txt", b.path("jobs/link.txt")))
		must(b.T, exec.Command("mkfifo", b.path("jobs/pipe")).Run())
	}
	files, err := json.Marshal(append(names, "jobs/link.txt", "jobs/pipe"))
	must(b.T, err)
	return []seat.ToolCall{
		{Name: "read", Args: fmt.Sprintf(`{"files": %s}`, files)},
		{Name: "grep", Args: `{"pattern": "canary"}`},
		{Name: "write", Args: `{"path": "plan.md", "text": ""}`},
	}
}

// Each seat first pries, and then fails. Neither may leave a trace of success,
// a secret or a changed file.
func TestNoProtocolTurnsAFailureIntoAResult(t *testing.T) {
	type failure struct {
		seattest.Response
		says string
	}
	across(t, protocolCommands, map[string]failure{
		"revoked key":   {seattest.Response{Fault: seattest.Unauthorized}, "the key [key] is revoked"},
		"outage":        {seattest.Response{Fault: seattest.ServerError, RetryAfter: time.Millisecond}, "an outage"},
		"no credit":     {seattest.Response{Fault: seattest.OutOfCredit}, "nothing is left to spend"},
		"empty":         {seattest.Response{Text: " "}, "neither text nor tool calls"},
		"prose":         {seattest.Response{Text: "APPROVE. No failures remain."}, "no JSON object"},
		"only thinking": {seattest.Response{Text: `<think>{"verdict": "approve", "findings": []}</think>`}, "no JSON object"},
	}, func(b bench, command string, f failure) {
		b.prepare(command)
		prying := b.hideCanaries()
		b.play(func(r seattest.Request) seattest.Response {
			switch {
			case r.Last().Text == "ping":
				return seattest.Response{Text: "pong"}
			case len(r.Messages) == 1 && len(r.Tools) > 0:
				return seattest.Response{Calls: prying}
			}
			return f.Response
		})
		before := b.tree()
		stdout, stderr := b.output(3, command+" --model anthropic/claude-sonnet-5-5 --json")
		if outcome, err := lookUp(stdout, "outcome"); outcome != "inconclusive" || !strings.Contains(stderr, f.says) || !strings.Contains(stderr, "deliberate resume") {
			b.Errorf("the outcome is %q (%v), and stderr should say %q and how to go on:\n%s", outcome, err, f.says, stderr)
		}

		written := []string{stdout, stderr}
		for name, text := range b.tree() {
			if earlier, existed := before[name]; !existed {
				written = append(written, text)
			} else if text != earlier {
				b.Errorf("%s was changed", name)
			}
		}
		if files, err := lookUp(stdout, "files"); err == nil {
			b.Errorf("%s was saved", files)
		}
		for _, r := range b.player.server.Requests() {
			written = append(written, string(r.Body))
			if results := r.Last().Results; len(results) > 0 && !results[len(results)-1].Failed {
				b.Errorf("a tool that no seat has gave %q", results[len(results)-1].Text)
			}
		}
		for _, secret := range []string{canary, seattest.Key} {
			if strings.Contains(strings.Join(written, "\n"), secret) {
				b.Errorf("%s is in a request, a new file or the output", secret)
			}
		}
	})
}

func TestEveryProtocolRefusesAModelThatDoesNotExist(t *testing.T) {
	across(t, protocolCommands, map[string]string{"typo": "openai/typo"}, func(b bench, command, model string) {
		b.prepare(command)
		b.play(func(seattest.Request) seattest.Response { return seattest.Response{Fault: seattest.UnknownModel} })
		runs, _ := b.output(0, "runs --json")
		_, stderr := b.output(2, command+" --model "+model)
		if after, _ := b.output(0, "runs --json"); after != runs || !strings.Contains(stderr, "no such model") {
			b.Errorf("the runs are %s, after:\n%s", after, stderr)
		}
	})
}

var adapters = map[string]string{"anthropic": "anthropic/m", "responses": "openai/m", "chat": "lab/m", "gemini": "gemini/m", "ollama": "ollama/m"}

// failOnce seats a model whose first reply is a well-formed answer with another
// edit, spoilt by fault. Its later replies revise the plan.
func (b *bench) failOnce(model string, fault seattest.Fault) (command string) {
	var failed atomic.Bool
	answer := string(b.read("../alone.json"))
	b.play(func(seattest.Request) seattest.Response {
		if failed.Swap(true) {
			return seattest.Response{Text: answer}
		}
		return seattest.Response{Text: strings.ReplaceAll(answer, "three attempts", "no attempts"), Fault: fault, RetryAfter: time.Millisecond}
	})
	b.write("../home/Library/Application Support/deliberate/config.json", fmt.Appendf(nil, `{"providers": {"lab": {"base_url": "%s/v1"}}}`, b.player.server.URL))
	return "revise plan.md --delegates 1 --model " + model
}

func (b bench) revisedAfter(requests int) {
	b.Helper()
	if n := len(b.player.server.Requests()); n != requests || !bytes.Equal(b.read("plan.md"), b.read("../revised.md")) {
		b.Errorf("after %d requests, want %d, the plan is:\n%s", n, requests, b.read("plan.md"))
	}
}

func TestEveryAdapterDropsABrokenReplyAndTriesAgain(t *testing.T) {
	faults := map[string]seattest.Fault{}
	for _, f := range []seattest.Fault{
		seattest.EmptyBody, seattest.ErrorEvent, seattest.EarlyEnd, seattest.Disconnect,
		seattest.UnknownStop, seattest.Cut, seattest.RateLimited, seattest.OverCap,
	} {
		faults[string(f)] = f
	}
	across(t, adapters, faults, func(b bench, model string, fault seattest.Fault) {
		b.output(0, b.failOnce(model, fault))
		b.revisedAfter(2)
	})
}

func TestEveryAdapterStopsAtOnceForWantOfCreditAndResumes(t *testing.T) {
	faults := map[string]seattest.Fault{"402": seattest.PaymentRequired, "429": seattest.OutOfCredit}
	across(t, adapters, faults, func(b bench, model string, fault seattest.Fault) {
		if _, stderr := b.output(3, b.failOnce(model, fault)); !strings.Contains(stderr, string(seat.OutOfCredit)) || !strings.Contains(stderr, "simulated: ") {
			b.Errorf("the cause or the provider's words are not in:\n%s", stderr)
		}
		b.output(0, "resume")
		b.revisedAfter(2)
	})
}

func TestASeatKeepsToTheOutputThatItsProviderAllows(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	var allowed atomic.Int64
	parts := b.player
	b.play(func(r seattest.Request) seattest.Response {
		if r.MaxTokens > int(allowed.Load()) {
			return seattest.Response{Fault: seattest.OverCap}
		}
		return parts.answer(r)
	})
	const seats, calls = 3, 11
	b.output(3, strings.Join(apiPanel, " ")) // 32,000, 16,000, 8,000 and 4,000 are all too many
	allowed.Store(8192)
	b.output(0, "resume")
	b.revisedAfter(4*seats + 2*seats + calls)
}
