package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"deliberate/internal/seat/seattest"
)

// piPatience bounds a whole test, so that one which waits in vain says what for.
const piPatience = 2 * time.Minute

// A piStage is the consult project, for a user who has only pi's own login.
type piStage struct {
	*stage
	ctx     context.Context
	command []string // starts pi with the extension
}

func newPiStage(t *testing.T, bin string) *piStage {
	s := &piStage{stage: newStage(t, bin)}
	must(t, os.RemoveAll(s.path("project")))
	must(t, os.RemoveAll(s.path("home/.pi")))
	must(t, unpack("consult", s.work))
	must(t, unpack("pi", s.work))
	s.write(t, "home/.pi/agent/models.json", fmt.Sprintf(`{"providers": {"loopback": {"baseUrl": %q, "api": "anthropic-messages", "apiKey": %q,
		"models": [{"id": "main"}, {"id": "seat", "reasoning": true}, {"id": "dead"}]}}}`, s.server.URL, seattest.Key))
	must(t, s.cast(nil, s.path("dead.part"), s.path("main.part"), s.path("pong.part"), s.path("slow.part"), s.path("planner.part"), s.path("advisor.part")))

	program, err := exec.LookPath("deliberate")
	must(t, err)
	extension, err := filepath.Abs("../../integrations/pi")
	must(t, err)
	s.env = []string{"PATH=" + bin + ":" + filepath.Dir(program) + ":/usr/bin:/bin", "HOME=" + s.path("home"), "LANG=C.UTF-8"}
	s.command = []string{filepath.Join(bin, "pi"), "--offline", "--model", "loopback/main", "--extension", extension}
	var cancel context.CancelFunc
	s.ctx, cancel = context.WithTimeout(context.Background(), piPatience)
	t.Cleanup(cancel)
	return s
}

func (s *piStage) write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.WriteFile(s.path(name), []byte(text), 0o666))
}

func (s *piStage) cmd(words ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Env = s.path("project"), s.env
	return cmd
}

// An rpc is a conversation with pi in JSON lines.
type rpc struct {
	t      *testing.T
	input  *json.Encoder
	output *bufio.Reader
}

func (s *piStage) rpc(t *testing.T) *rpc {
	cmd := s.cmd(append(s.command, "--mode", "rpc")...)
	cmd.Stderr = t.Output()
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		stdin.Close()
		_, _ = io.Copy(io.Discard, stdout)
		must(t, cmd.Wait())
	})
	return &rpc{t, json.NewEncoder(stdin), bufio.NewReader(stdout)}
}

func (r *rpc) send(message map[string]string) { must(r.t, r.input.Encode(message)) }
func (r *rpc) prompt(text string)             { r.send(map[string]string{"type": "prompt", "message": text}) }

// await returns the next line that matches. An error that is shown first fails the test.
func (r *rpc) await(pattern string) gjson.Result {
	r.t.Helper()
	var passed strings.Builder
	for wanted := regexp.MustCompile(pattern); ; {
		line, err := r.output.ReadString('\n')
		if wanted.MatchString(line) {
			return gjson.Parse(line)
		}
		if passed.WriteString(line); err != nil || strings.Contains(line, `"notifyType":"error"`) || strings.Contains(line, `"extension_error"`) {
			r.t.Fatalf("nothing matches %s in:\n%s", pattern, &passed)
		}
	}
}

// answer replies to the next dialog that matches.
func (r *rpc) answer(pattern, value string) {
	r.t.Helper()
	id := r.await(`"method":"(select|input|editor)".*` + pattern).Get("id").Str
	r.send(map[string]string{"type": "extension_ui_response", "id": id, "value": value})
}

func TestThePiExtensionOverRPC(t *testing.T) {
	t.Parallel()
	bin := withRealAgents(t)
	if bin == "" {
		return
	}
	s := newPiStage(t, bin)
	theirs := s.read(t, "home/.pi/agent/deliberate.json")
	pi := s.rpc(t)

	t.Log("Advice comes from the model in pi's file, and goes to the main agent.")
	pi.prompt("/advise -is three enough?")
	pi.await(`"customType":"deliberate".*Keep three`)
	pi.await(`"agent_settled"`)

	t.Log("A seat that fails brings the menu, and the plan is saved on this branch.")
	pi.prompt("/plan try five times")
	pi.answer(`not logged in.*Skip plan.*main agent`, "Reconfigure plan")
	pi.answer(`loopback/seat`, "loopback/seat")
	pi.answer(`"off".*"high"`, "low")
	pi.answer(`Tools`, "read, grep")
	pi.answer(`keeps docs/P.md`, "")
	pi.await(`"widgetLines":\["Plan: docs/P.md ·`)
	if !strings.Contains(s.read(t, "project/docs/P.md"), "# Five attempts") {
		t.Error("the plan was not saved")
	}
	if last := s.lines()[len(s.lines())-1]; !strings.Contains(last, "I agree with the advisor") {
		t.Errorf("the planner was not told of the conversation: %s", last)
	}
	pi.prompt("/check")
	pi.await(`"customType":"deliberate".*Understood`)

	t.Log("Each branch has its own plan, and a stale or missing one is named.")
	pi.send(map[string]string{"type": "get_state"})
	session := pi.await(`"command":"get_state"`).Get("data.sessionFile").Str
	pi.send(map[string]string{"type": "new_session"})
	pi.await(`"method":"setWidget","widgetKey":"deliberate-plan"}`)
	pi.await(`"command":"new_session"`)
	pi.send(map[string]string{"type": "switch_session", "sessionPath": session})
	pi.await(`"widgetLines":\["Plan: docs/P.md ·`)
	pi.await(`"command":"switch_session"`)
	pi.prompt("/deliberate-config")
	pi.answer(`Configure advise`, "Status")
	pi.await(`pi/loopback/seat@low; tools read, grep`)
	pi.prompt("/deliberate-config clear plan")
	pi.await(`advise +pi/loopback/seat@high.*plan +no model`)
	pi.await(`"widgetLines".*stale: plans are now saved as PLAN.md`)
	must(t, os.Rename(s.path("project/docs/P.md"), s.path("project/essay.md")))
	pi.prompt("/plan-view")
	pi.await(`"notify".*docs/P.md is missing`)

	t.Log("The main agent can fill the seat.")
	must(t, s.cast(nil, s.path("host.part")))
	pi.prompt("/plan try five times")
	pi.answer(`names no model`, "Let the main agent handle it")
	pi.await(`"widgetLines":\["Plan: PLAN.md ·`)

	t.Log("Another protocol asks for a model, and then for its decisions.")
	pi.prompt(`/debate essay.md --audience="new parents"`)
	pi.answer(`Which model`, "One outside pi…")
	pi.answer(`Its name`, "host")
	pi.answer(`Proceed with this panel`, "choose…")
	pi.answer(`hemingway`, "hemingway, mom")
	pi.await(`"message_end".*waiting for 2 host seats`)
	pi.prompt("/deliberate resume")
	pi.await(`"message_end".*waiting for 2 host seats`)
	pi.prompt("/deliberate runs")
	pi.await(`"message_end".*planned.*advised`)

	if s.read(t, "home/.pi/agent/deliberate.json") != theirs {
		t.Error("pi's file was changed")
	}
}

// A screen is a terminal of 100 columns and 30 rows.
type screen struct {
	t     *testing.T
	stage *piStage
}

func (s *piStage) screen(t *testing.T, command ...string) screen {
	if _, err := exec.LookPath("tmux"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs tmux")
	}
	term := screen{t, s}
	term.tmux(append([]string{"new-session", "-d", "-x", "100", "-y", "30"}, command...)...)
	t.Cleanup(func() { term.tmux("kill-server") })
	return term
}

func (s screen) tmux(args ...string) string {
	s.t.Helper()
	cmd := exec.Command("tmux", slices.Concat([]string{"-S", "../tmux", "-f", os.DevNull}, args)...)
	cmd.Dir, cmd.Env = s.stage.path("project"), s.stage.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("tmux %s: %v\n%s", args, err, out)
	}
	return string(out)
}

// press sends keys, and waits until the screen matches.
func (s screen) press(pattern string, keys ...string) {
	s.t.Helper()
	for _, key := range keys {
		s.tmux("send-keys", key)
	}
	for wanted := regexp.MustCompile(pattern); ; time.Sleep(50 * time.Millisecond) {
		shown := s.tmux("capture-pane", "-p")
		if wanted.MatchString(shown) {
			s.t.Logf("after %q:\n%s", keys, shown)
			return
		}
		if s.stage.ctx.Err() != nil {
			s.t.Fatalf("after %q nothing matches %s in:\n%s", keys, pattern, shown)
		}
	}
}

func TestThePiExtensionInATerminal(t *testing.T) {
	t.Parallel()
	bin := withRealAgents(t)
	if bin == "" {
		return
	}
	s := newPiStage(t, bin)
	s.write(t, "home/.pi/agent/deliberate.json", `{"plan": {"model": {"provider": "loopback", "id": "seat"}}}`)
	term := s.screen(t, s.command...)
	term.press(`\[Extensions\]`)
	term.press(`No plan has been saved`, "C-M-p")
	term.press(`I agree with the advisor`, "hello", "Enter")
	term.press(`planner: working.*Esc stops`, "/plan take your time", "Enter")
	term.press(`Stopped`, "Escape")
	term.press(`Plan: PLAN.md · /plan-view`, "/plan try five times", "Enter")

	long := []string{"\x1b[2J"}
	for i := range 99 {
		long = append(long, fmt.Sprintf("- step %d.", i+1))
	}
	s.write(t, "project/PLAN.md", strings.Join(long, "\n"))
	term.press(`(?s)╭ PLAN.md.*\[2J.*step 1\..*╰ 1-23 of`, "C-M-p")
	term.press(`╰ 3-25 of`, "Down", "Down")
	term.press(`╰ 25-47 of`, "NPage", "Up")
	term.press(`╰ 26-48 of`, "\x1b[<65;50;15M")
	term.press(`(?s)step 99\..*╰ 78-100 of 100`, "End", "Down")
	term.press(`╰ 55-77 of`, "PPage")
	term.press(`╰ 1-23 of`, "Home")
	term.press(`^[^╭]*$`, "q")

	term.press(`Session Tree`, "/tree", "Enter")
	term.press(`Summarize`, "Up", "Enter")
	term.press(`Navigated`, "Enter")
	term.press(`\(auto\) +main\s*$`) // the footer has lost the plan's line
}

func TestTheConfigMenuAndTheFirstPickerInATerminal(t *testing.T) {
	t.Parallel()
	bin := withRealAgents(t)
	if bin == "" {
		return
	}
	s := newPiStage(t, bin)
	term := s.screen(t, "sh", "-c", `trap : INT; for i in 1 2; do deliberate config; echo "exit $?"; done; deliberate consensus retry; read -r _`)
	term.press(`Configure plan`)
	term.press(`\d\. codex .*login`, "3", "Enter")
	term.press(`unknown model "nobody"`, "nobody", "Enter")
	term.press(`no thinking level`, "codex", "Enter", "lots", "Enter")
	term.press(`(?s)plan +codex@high; tools read, ls; saves to docs/P.md\nexit 0.*A number`, "high", "Enter", "read ls", "Enter", "Enter")
	term.press(`(?s)exit 0.*a model's name`, "1", "Enter")
	term.press(`nothing was changed\nexit 2`, "C-c")
	term.press(`(?s)Saved as your default.*waiting for 1 host seat`, "host", "Enter")
}
