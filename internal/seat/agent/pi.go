package agent

import (
	"cmp"
	"context"
	_ "embed"
	"strings"

	"github.com/tidwall/gjson"
)

var pi = program{
	command:  "pi",
	pkg:      "@earendil-works/pi-coding-agent",
	oldest:   "1.11.0",
	login:    "log in with `pi auth login PROVIDER`",
	resumes:  true,
	loggedIn: piLoggedIn,
	prepare:  preparePi,
	read:     readPi,
}

// piExtension gives pi our tools. Its own MCP client would also start the
// user's servers.
//
//go:embed pi.ts
var piExtension string

// piLoggedIn goes by pi's list of models, which holds only those that it has a login for.
func piLoggedIn(ctx context.Context, path string) (bool, error) {
	out, err := ask(ctx, path, "--offline", "--no-extensions", "--no-approve", "--list-models")
	return !strings.HasPrefix(out, "No models available"), err
}

func preparePi(_ context.Context, t turn) (launch, error) {
	l := launch{
		args: []string{
			"--print", "--mode", "json", "--offline", "--no-approve",
			"--no-builtin-tools", "--no-mcp", "--no-extensions", "--extension", t.file("seat.ts"),
			"--no-skills", "--no-prompt-templates", "--no-themes", "--no-context-files",
			"--system-prompt", t.file(systemFile), "--append-system-prompt", "",
		},
		files: map[string]string{"seat.ts": piExtension},
	}
	l.option("--model", t.model)
	l.option("--thinking", string(t.thinking))
	l.option("--session", t.session)
	return l, nil
}

func readPi(r *report, line string) {
	e := gjson.Parse(line)
	switch kind, msg := e.Get("type").Str, e.Get("message"); {
	case kind == "session":
		r.session = e.Get("id").Str
	case kind == "foreign_tool":
		r.foreign = e.Get("name").Str
	case kind == "agent_settled":
		r.done = true
	case kind == "message_end" && msg.Get("role").Str == "assistant":
		r.model, r.text, r.failure = msg.Get("model").Str, "", ""
		r.usage = r.usage.Plus(tokens(msg.Get("usage"), "input", "cacheRead", "cacheWrite", "output"))
		for _, text := range msg.Get(`content.#(type=="text")#.text`).Array() {
			r.text += text.Str
		}
		reason := msg.Get("stopReason").Str
		if r.cut = reason == "length"; !r.cut && reason != "stop" && reason != "toolUse" { // pi exits 0 even then
			r.failure = cmp.Or(msg.Get("errorMessage").Str, "the reply ended with: "+reason)
		}
	}
}
