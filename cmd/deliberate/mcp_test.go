package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An mcpClient talks to the real program, which serves a bench.
type mcpClient struct {
	bench
	session *mcp.ClientSession
	server  *exec.Cmd
}

type toolArgs = map[string]any

func (b bench) serveMCP(version string) mcpClient {
	cmd := exec.Command("deliberate", "mcp", b.path("."))
	cmd.Env, cmd.Stderr = b.player.environment(filepath.Join(b.work, "home")), b.Output()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
		Connect(b.Context(), &mcp.CommandTransport{Command: cmd}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	must(b.T, err)
	b.Cleanup(func() { session.Close() })
	return mcpClient{b, session, cmd}
}

// call returns a tool's result, which must hold want. An error begins with "error: ".
func (c mcpClient) call(tool string, args toolArgs, want string) string {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		c.Errorf("%s %v: %v", tool, args, err)
		return ""
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		text = "error: " + text
	}
	if !strings.Contains(text, want) {
		c.Errorf("%s %v gave %s\nwant %s", tool, args, text, want)
	}
	return text
}

// begin starts a run, and returns its id.
func (c mcpClient) begin(args toolArgs, want string) string {
	c.Helper()
	run, err := lookUp(c.call("start", args, want), "run")
	must(c.T, err)
	return run
}

func revision(options ...string) toolArgs {
	return toolArgs{"protocol": "revise", "files": []string{"plan.md"}, "options": options}
}

func mcpPanel(model string, more ...string) toolArgs {
	return revision(append(more, "model="+model, "territory=code=jobs", "territory=data=db", "territory=ops=Makefile")...)
}

func TestMCPServesBothGenerationsWithAShortToolList(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2025-06-18", "2025-11-25", "2026-07-28"} {
		c := newBench(t).serveMCP(version)
		if got := c.session.InitializeResult().ProtocolVersion; got != version {
			t.Errorf("asked for %s, and got %s", version, got)
		}
		list, err := c.session.ListTools(t.Context(), nil)
		must(t, err)
		data, _ := json.Marshal(list)
		if t.Logf("the tool list has %d bytes", len(data)); len(data) >= 3100 {
			t.Error("the tool list is too long")
		}
		c.call("check", toolArgs{"text": "1. Modify `jobs/missing.go` to retry."}, `"severity":"error"`)

		run := c.begin(mcpPanel("anthropic/claude-sonnet-5-5"), `"outcome":"converged"`)
		if !bytes.Equal(c.read("plan.md"), c.read("../revised.md")) {
			t.Error("the plan was not revised")
		}
		c.call("decide", toolArgs{"run": run, "options": []string{"reject=E2", "because=five it is"}}, `"state":"done"`)
		if !bytes.Contains(c.read("plan.md"), []byte("five attempts")) {
			t.Error("the veto was not applied")
		}
		c.call("decide", toolArgs{"run": run, "action": "undo"}, `"applied":false`)
	}
}

func TestMCPHostSeatsFinishARun(t *testing.T) {
	t.Parallel()
	c := newBench(t).serveMCP("")
	run := c.begin(mcpPanel("host"), "each of the seats code, data, ops,")
	c.call("wait", toolArgs{"run": run, "except": []string{"code"}}, "each of the seats data, ops,")
	submit := func(key, file, want string) {
		c.call("submit", toolArgs{"run": run, "key": key, "answer": string(c.read("../" + file + ".json"))}, want)
	}
	submit("investigate/code", "invented", "Refused. Mend")
	for _, step := range [][2]string{
		{"investigate/code", "facts"}, {"investigate/data", "facts"}, {"investigate/ops", "facts"},
		{"r1/code", "amends"}, {"r1/data", "amends"}, {"r1/ops", "accepts"}, {"r2/code", "accepts"}, {"r2/data", "accepts"},
	} {
		seat := filepath.Base(step[0])
		c.call("seat", toolArgs{"run": run, "seat": seat}, "key="+step[0])
		submit(step[0], seat+"-"+step[1], "Taken")
		c.call("seat", toolArgs{"run": run, "seat": seat, "once": true}, "our work is over")
	}
	c.call("seat", toolArgs{"run": run, "seat": "ops"}, "Your work is over")
	c.call("wait", toolArgs{"run": run}, `"outcome":"converged"`)
}

func TestMCPStartsEveryProtocol(t *testing.T) {
	t.Parallel()
	c := newBench(t).serveMCP("")
	host := []string{"model=host"}
	for _, protocol := range []string{"revise", "validate", "harden", "panel", "debate"} {
		c.call("start", toolArgs{"protocol": protocol, "files": []string{c.path("plan.md")}, "options": host}, `"state":"waiting"`)
	}
	for _, protocol := range []string{"revise", "plan", "advise", "consensus", "peers"} {
		c.call("start", toolArgs{"protocol": protocol, "text": "--save ../original.md", "options": host}, `"state":"waiting"`)
	}
	c.call("start", toolArgs{"protocol": "settle", "files": []string{"plan.md"}, "options": host}, "validat")
}

func TestMCPStaysInsideItsProject(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.write(".git/HEAD", []byte("ref: refs/heads/main\n"))
	b.write(".gitignore", []byte("notes.md\n"))
	b.write("notes.md", []byte("# Private\n"))
	b.write(".env", []byte("KEY=1\n"))
	b.write("deploy.md", []byte("-----BEGIN PRIVATE KEY-----\n"+strings.Repeat("QUJD", 16)+"\n-----END PRIVATE KEY-----\n"))
	refused := map[string]string{
		"../original.md": "outside", b.path("../original.md"): "outside", "notes.md": "git-ignored", ".env": "secrets", "deploy.md": "private key",
	}
	if os.Symlink("..", b.path("up")) == nil {
		refused["up/original.md"] = "link"
	}
	b.run(4, "revise", "../original.md", "--model", "host")
	c := b.serveMCP("")
	for name, why := range refused {
		c.call("check", toolArgs{"file": name}, why)
		c.call("start", toolArgs{"protocol": "debate", "files": []string{name}}, why)
		c.call("start", revision("spec="+name), why)
		c.call("start", revision("--context="+name), why)
	}
	for option, why := range map[string]string{
		"repo=..": "no option", "save": "no option", "intent": "needs a value", "from=..": "has no run",
		"out=../x.md": "outside", "out=.claude/x.md": "hidden", "out=x.sh": ".md", "out=notes.md": "git-ignored",
	} {
		c.call("start", toolArgs{"protocol": "plan", "text": "x", "options": []string{option}}, why)
	}
	c.call("start", toolArgs{"protocol": "config"}, "no protocol")

	runs, err := filepath.Glob(b.path(".deliberate/[0-9]*"))
	must(t, err)
	c.call("wait", toolArgs{"run": filepath.Base(runs[0])}, "about files outside")
	must(t, os.Rename(runs[0], b.path("../run")))
	c.call("wait", toolArgs{"run": "../run"}, "is outside the project")

	b.write("../home/.profile", nil)
	b.run(2, "mcp", "../home")
}
