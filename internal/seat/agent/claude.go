package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"deliberate/internal/seat"
)

var claude = program{
	command:  "claude",
	pkg:      "@anthropic-ai/claude-code",
	oldest:   "2.1.328",
	login:    "log in with `claude auth login`",
	resumes:  true,
	loggedIn: func(ctx context.Context, path string) (bool, error) { return succeeds(ctx, path, "auth", "status") },
	prepare:  prepareClaude,
	read:     readClaude,
}

// claudeKept names the user's settings that hold their login and their model.
var claudeKept = []string{"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "model"}

func prepareClaude(_ context.Context, t turn) (launch, error) {
	l := launch{args: []string{
		"--print", "--output-format", "stream-json", "--verbose",
		"--restricted", "--tools", "", "--disable-slash-commands", "--permission-mode", "dontAsk",
		"--setting-sources", "", "--settings", t.file("settings.json"),
		"--strict-mcp-config", "--mcp-config", t.file("mcp.json"), "--allowedTools", "mcp__" + serverName,
		"--system-prompt-file", t.file(systemFile),
	}}
	l.option("--model", t.model)
	l.option("--resume", t.session)
	if t.thinking != "" {
		l.option("--effort", string(t.thinking.Within(seat.Low, seat.Max)))
	}

	own, err := userFile("CLAUDE_CONFIG_DIR", ".claude", "settings.json")
	for name, value := range gjson.GetBytes(own, "env").Map() {
		l.env = append(l.env, name+"="+value.String())
	}
	l.env = append(l.env,
		"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", // or @/path in a prompt brings in that file
		"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
		"CLAUDE_CODE_MAX_RETRIES=2", // it would try a refused key ten times
		"CLAUDECODE=",               // it may be Claude Code that started us
		"ENABLE_TOOL_SEARCH=false",
		fmt.Sprint("MCP_TOOL_TIMEOUT=", toolTimeout.Milliseconds()))
	settings := object{"disableAllHooks": true}
	for _, name := range claudeKept {
		if value := gjson.GetBytes(own, name); value.Exists() {
			settings[name] = value.Value()
		}
	}
	l.files = map[string]string{
		"settings.json": encode(settings),
		"mcp.json":      encode(object{"mcpServers": object{serverName: object{"type": "http", "url": t.url, "headers": bearer}}}),
	}
	return l, err
}

func readClaude(r *report, line string) {
	e := gjson.Parse(line)
	switch kind := e.Get("type").Str; {
	case kind == "system" && e.Get("subtype").Str == "init":
		r.session, r.model = e.Get("session_id").Str, e.Get("model").Str
		for _, tool := range e.Get("tools").Array() {
			if !strings.HasPrefix(tool.Str, "mcp__"+serverName+"__") {
				r.foreign = tool.Str
			}
		}
	case kind == "result":
		r.done, r.text, r.cut = true, e.Get("result").Str, e.Get("stop_reason").Str == "max_tokens"
		r.usage = tokens(e.Get("usage"), "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
		if e.Get("is_error").Bool() { // its subtype is "success" even then
			r.failure, r.status = cmp.Or(r.text, e.Get("errors.0").Str, line), int(e.Get("api_error_status").Int())
		}
	}
}
