package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"deliberate/internal/seat"
	"deliberate/internal/seat/seattest"
)

// newHostStage is [newStage] with this program on the PATH, and a model that
// takes these steps of a [part], and then ends its turn.
func newHostStage(t *testing.T, bin string, steps ...string) *stage {
	s := newStage(t, bin)
	s.env = append(s.env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	must(t, os.WriteFile(s.path("host.part"), []byte("when .\n"+strings.Join(append(steps, "say Done."), "\n")), 0o666))
	must(t, s.cast(nil, s.path("host.part")))
	must(t, os.Mkdir(s.path("plain"), 0o777))
	return s
}

// host runs another program, in a folder that has none of the project's hooks.
func (s *stage) host(t *testing.T, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = s.path("plain"), s.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

// heardOf reports whether any request to the model held text.
func (s *stage) heardOf(text string) bool {
	return slices.ContainsFunc(s.server.Requests(), func(r seattest.Request) bool { return bytes.Contains(r.Body, []byte(text)) })
}

func TestTheRealHostsOfferEverySkillToTheirModel(t *testing.T) {
	bin := withRealAgents(t)
	if bin == "" {
		return
	}
	skills, _ := filepath.Glob("../../integrations/skills/*.md")
	if len(skills) == 0 {
		t.Fatal("there are no skills")
	}
	for host, command := range map[string]string{
		"claude-code": "claude -p hello",
		"codex":       "codex exec --skip-git-repo-check -m loopback -c web_search=disabled -c features.plugins=false -c features.apps=false hello",
		"gemini-cli":  "gemini --skip-trust -m gemini-3.8-flash -p hello",
	} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			s := newHostStage(t, bin)
			s.env = append(s.env, "GEMINI_CLI_NO_RELAUNCH=true", "GEMINI_API_KEY="+seattest.Key, "GOOGLE_GEMINI_BASE_URL="+s.server.URL)
			s.run(t, 0, "install "+host)
			words := strings.Fields(command)
			s.host(t, filepath.Join(bin, words[0]), words[1:]...)
			for _, skill := range skills {
				text, err := os.ReadFile(skill)
				must(t, err)
				if _, description, _ := strings.Cut(string(text), "description: "); !s.heardOf(description[:40]) {
					t.Errorf("%s was not offered", filepath.Base(skill))
				}
			}
		})
	}
}

func TestTheRealClaudeCodeStartsARunOverMCP(t *testing.T) {
	bin := withRealAgents(t)
	if bin == "" {
		return
	}
	s := newHostStage(t, bin, `call mcp__deliberate__start {"protocol": "revise", "files": ["plan.md"], "options": ["model=host"]}`)
	s.env = append(s.env, "ENABLE_TOOL_SEARCH=false")
	claude := filepath.Join(bin, "claude")
	s.host(t, claude, "mcp", "add", "deliberate", "--", "deliberate", "mcp", s.path("project"))
	s.host(t, claude, "-p", "hello", "--allowedTools", "mcp__deliberate")
	if !s.heardOf("each of the seats central") || !strings.Contains(s.run(t, 0, "runs"), "waiting") {
		t.Error("the run's state did not reach the model")
	}
}

func TestTheMCPInspectorFindsTheToolsPortableAndCallsOne(t *testing.T) {
	bin := withRealAgents(t)
	if bin == "" {
		return
	}
	inspector := filepath.Join(bin, "..", "..", "inspector", "bin", "mcp-inspector")
	if _, err := os.Stat(inspector); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs the program that .ci/inspector installs")
	}
	s := newHostStage(t, bin)
	inspect := func(want string, args ...string) {
		out := s.host(t, inspector, append([]string{"--cli", "deliberate", "mcp", s.path("project"), "--method"}, args...)...)
		if !strings.Contains(out, want) {
			t.Errorf("%s is not in:\n%s", want, out)
		}
	}
	inspect(`"submit"`, "tools/list", "--strict")
	inspect("each of the seats central", "tools/call", "--tool-name", "start", "--tool-arg", "protocol=revise", `files=["plan.md"]`, `options=["model=host"]`)
}

func TestTheRealClaudeCodeChecksAPlanThatLeavesPlanMode(t *testing.T) {
	bin := withRealAgents(t)
	if bin == "" {
		return
	}
	s := newHostStage(t, bin)
	// The host names a file for the plan, and hands the hook what is in it.
	planFile := regexp.MustCompile(`/[\w/.-]+/\.claude/plans/[\w-]+\.md`)
	s.server = seattest.NewLenientServer(func(r seattest.Request) seattest.Response {
		steps := []seattest.Response{
			{Calls: []seat.ToolCall{{Name: "Write", Args: fmt.Sprintf(`{"file_path": %q, "content": %q}`, planFile.Find(r.Body), "1. Modify `jobs/missing.go` to retry.")}}},
			{Calls: []seat.ToolCall{{Name: "ExitPlanMode", Args: "{}"}}},
			{Text: "Done."},
		}
		return steps[min(len(r.Messages)/2, len(steps)-1)]
	})
	t.Cleanup(s.server.Close)
	must(t, os.Remove(s.path("home/.claude/settings.json")))
	s.env = append(s.env, "ENABLE_TOOL_SEARCH=false", "ANTHROPIC_BASE_URL="+s.server.URL, "ANTHROPIC_API_KEY="+seattest.Key)
	must(t, os.Rename(s.path("project/jobs"), s.path("plain/jobs")))
	s.run(t, 0, "install claude-code --hook")
	// Without someone to ask for approval, the host does not offer ExitPlanMode.
	out := s.host(t, filepath.Join(bin, "claude"), "-p", "hello", "--permission-mode", "plan", "--permission-prompt-tool", "stdio", "--output-format", "stream-json", "--verbose")
	if !s.heardOf("deliberate check found errors") {
		t.Errorf("the findings did not reach the model:\n%s", out)
	}
}
