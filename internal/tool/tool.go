// Package tool gives API seats their read-only tools: read, grep, find, ls, symbol,
// and bash in a sandbox.
package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"deliberate/internal/repo"
	"deliberate/internal/sandbox"
	"deliberate/internal/seat"
)

// A tool is a specification and the function that fills a page for it.
type tool struct {
	name, description string
	// properties and required make the schema. They keep to the keywords that
	// every provider accepts.
	properties, required string
	run                  func(ctx context.Context, v *repo.View, a arguments, p *page) error // nil for bash
}

const offsetProperty = `"offset":{"type":"integer","description":"Results to skip, for the next page."}`

var tools = []tool{{
	name:        "read",
	description: "Read files, with line numbers. Ask for all that you need in one call. Very long lines are cut; grep shows any part of one.",
	properties:  `"files":{"type":"array","items":{"type":"string"},"description":"Each is path, path:40-120, or path:40- for the rest."}`,
	required:    `"files"`,
	run:         read,
}, {
	name:        "grep",
	description: "Search file contents. Gives matching lines with their numbers, which may be cited.",
	properties: `"pattern":{"type":"string","description":"RE2 regular expression, matched per line."},` +
		`"path":{"type":"string","description":"Folder, file or glob. Default: everywhere."},` +
		`"ignore_case":{"type":"boolean"},` + offsetProperty,
	required: `"pattern"`,
	run:      grep,
}, {
	name:        "find",
	description: "Find files by path.",
	properties:  `"pattern":{"type":"string","description":"A glob such as *_test.go or src/**/*.ts, or any part of a path."},` + offsetProperty,
	required:    `"pattern"`,
	run:         find,
}, {
	name:        "ls",
	description: "List a folder, with sizes and file counts.",
	properties:  `"path":{"type":"string","description":"The folder; . is the root."},` + offsetProperty,
	required:    `"path"`,
	run:         ls,
}, {
	name:        "symbol",
	description: "Show a symbol's definition and every line that mentions it, in one call.",
	properties: `"name":{"type":"string","description":"Such as retry or DB.retry."},` +
		`"path":{"type":"string","description":"Folder, file or glob. Default: everywhere."}`,
	required: `"name"`,
	run:      symbol,
}, {
	name: Bash,
	description: "Run a bash command in a read-only copy of the code's text files, with no git history, no network and no installed dependencies. " +
		"Only /tmp is writable, and it is emptied after each command. Output cannot be cited: read or grep the lines that you quote.",
	properties: `"command":{"type":"string"}`,
	required:   `"command"`,
}}

// arguments are those of all the tools together.
type arguments struct {
	Files      []string `json:"files"`
	Name       string   `json:"name"`
	Pattern    string   `json:"pattern"`
	Path       string   `json:"path"`
	IgnoreCase bool     `json:"ignore_case"`
	Command    string   `json:"command"`
	Offset     int      `json:"offset"`
}

// Reading names the tools that only read the code.
var Reading = []string{"read", "grep", "find", "ls", "symbol"}

// Specs returns the allowed tools, always in the same order.
func Specs(allowed []string) (specs []seat.Tool) {
	for _, t := range tools {
		if slices.Contains(allowed, t.name) {
			schema := fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]}`, t.properties, t.required)
			specs = append(specs, seat.Tool{Name: t.name, Description: t.description, Schema: json.RawMessage(schema)})
		}
	}
	return specs
}

// A Kit runs one seat's tools, one at a time and always on the same view. The
// caller must close it.
type Kit struct {
	Allowed []string
	box     *sandbox.Box // made for the first command
}

// Run answers a call from within v, and returns exactly the lines whose text
// the result shows. A refusal, bad arguments or a tool that is not allowed make
// a Failed result that gives the reason.
func (k *Kit) Run(ctx context.Context, v *repo.View, call seat.ToolCall) (seat.ToolResult, []repo.Span) {
	var p page
	if err := k.run(ctx, v, call, &p); err != nil {
		return seat.ToolResult{ID: call.ID, Name: call.Name, Text: repo.Clip(err.Error(), 0, pageSize), Failed: true}, nil
	}
	return seat.ToolResult{ID: call.ID, Name: call.Name, Text: p.text.String()}, p.shown
}

func (k *Kit) run(ctx context.Context, v *repo.View, call seat.ToolCall, p *page) error {
	i := slices.IndexFunc(tools, func(t tool) bool { return t.name == call.Name })
	if i < 0 || !slices.Contains(k.Allowed, call.Name) {
		return fmt.Errorf("there is no tool %q; your tools are: %s", call.Name, cmp.Or(strings.Join(k.Allowed, ", "), "none"))
	}
	a, err := tools[i].parse(cmp.Or(strings.TrimSpace(call.Args), "{}"))
	if err != nil {
		return fmt.Errorf("bad arguments: %w; %s takes {%s}", err, call.Name, tools[i].properties)
	}
	if call.Name == Bash {
		return k.bash(ctx, v, a.Command, p)
	}
	return tools[i].run(ctx, v, a, p)
}

// parse refuses arguments that t does not take. To ignore one would answer a
// different question from the one asked.
func (t tool) parse(args string) (a arguments, err error) {
	var given, known map[string]json.RawMessage
	if err := json.Unmarshal([]byte("{"+t.properties+"}"), &known); err != nil {
		return a, err
	}
	if json.Unmarshal([]byte(args), &given) != nil {
		return a, errors.New("they are not one JSON object")
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if known[key] == nil {
			return a, fmt.Errorf("%q is unknown", key)
		}
	}
	err = json.Unmarshal([]byte(args), &a)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return a, fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	if a.Offset < 0 {
		return a, errors.New("offset is negative")
	}
	return a, err
}
