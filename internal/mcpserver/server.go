// Package mcpserver offers the command line to an MCP host. It has no commands
// of its own: each tool becomes arguments for one, which it keeps inside the
// project and whose time and output it bounds.
package mcpserver

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deliberate/internal/doc"
	"deliberate/internal/hint"
)

const (
	// patience is how long a call waits. The least patient host gives it 60 s.
	patience = 40 * time.Second
	// pageSize keeps a result under 8K tokens, even at a little over two bytes to a token.
	pageSize = 16_000
)

const instructions = `Deliberations over this project's plans and drafts. Call start, then do what each result's "next" says. ` +
	`With the option model=host your own subagents fill the seats, one to a seat; never answer for a seat yourself. ` +
	`Decisions are the user's.`

// A Server serves one project, which must hold the working directory.
type Server struct {
	Project string // absolute, with no link in it
	Version string
	Exec    Exec

	life    context.Context // of the commands, which outlive their calls
	running sync.WaitGroup
	jobs    sync.Map // those that outlived their calls, by run or ticket
	tickets atomic.Int64
}

// Serve speaks MCP until the input ends or ctx does. It then interrupts the
// runs that are under way, which leaves them resumable, and waits for them.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	life, end := context.WithCancel(ctx)
	s.life = life
	defer s.running.Wait()
	defer end()

	server := mcp.NewServer(&mcp.Implementation{Name: "deliberate", Version: s.Version},
		&mcp.ServerOptions{Instructions: instructions, Capabilities: &mcp.ServerCapabilities{}})
	add(server, "start", aboutStart, false, s.start)
	add(server, "wait", aboutWait, true, s.wait)
	add(server, "decide", aboutDecide, false, s.decide)
	add(server, "seat", aboutSeat, true, s.seat)
	add(server, "submit", aboutSubmit, false, s.submit)
	add(server, "check", aboutCheck, true, s.check)
	return server.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}})
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// add registers a tool whose context ends when it is time to answer. Results are
// text alone: some hosts show a structured copy as well, at twice the tokens.
func add[In any](server *mcp.Server, name, about string, readOnly bool, do func(context.Context, In) (string, error)) {
	tool := &mcp.Tool{Name: name, Description: about, InputSchema: schema[In]()}
	if readOnly {
		tool.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
	}
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		text, err := do(ctx, in)
		if err != nil {
			text = doc.Clip(err.Error(), pageSize/2)
			if advice := hint.Of(err); advice != "" {
				text += "\nhint: " + doc.Clip(advice, pageSize/2)
			}
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil, nil
	})
}

// schema describes In without lists that may be null, which not every model's API takes.
func schema[In any]() *jsonschema.Schema {
	s, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // the types are fixed
	}
	for _, p := range s.Properties {
		if p.Items != nil {
			p.Type, p.Types = "array", nil
		}
	}
	return s
}

// page returns the nth page of text, or the first for 0. Tool is the one that gives the others.
func page(text string, n int, tool string) (string, error) {
	pages := doc.Pages(text, pageSize)
	switch n = max(n, 1); {
	case n > len(pages):
		return "", fmt.Errorf("there is no page %d: the result has %s", n, doc.Count(len(pages), "page"))
	case n < len(pages):
		return fmt.Sprintf("%s\n[Page %d of %d. Read them all: call %s with page=%d.]", pages[n-1], n, len(pages), tool, n+1), nil
	}
	return pages[n-1], nil
}
