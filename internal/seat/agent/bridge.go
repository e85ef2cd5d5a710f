package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deliberate/internal/seat"
)

const (
	// serverName is what agents know the bridge by. It is not the program's
	// name, which the user may have given to a server of their own.
	serverName = "seat"
	// An agent finds the bridge's address and its own token in these variables.
	urlVariable   = "DELIBERATE_SEAT_URL"
	tokenVariable = "DELIBERATE_SEAT_TOKEN"
	// toolTimeout is how long agents are told to wait for a tool's result.
	toolTimeout = time.Hour
)

// bearer holds the headers for an agent's MCP settings. The agent fills in the
// variable, so the token is in no file and on no command line.
var bearer = object{"Authorization": "Bearer ${" + tokenVariable + "}"}

// A Bridge serves the engine's tools to agents over MCP on a loopback port, and
// owns their processes. Its zero value is ready, and safe for concurrent use.
type Bridge struct {
	mu        sync.Mutex
	server    *http.Server
	processes map[string]*process // by bearer token
	closed    bool
}

// Close ends every agent's process group, and returns when they are gone.
func (b *Bridge) Close() {
	b.mu.Lock()
	b.closed = true
	server, processes := b.server, maps.Clone(b.processes)
	b.mu.Unlock()
	for _, p := range processes {
		p.stop()
	}
	if server != nil {
		server.Close()
	}
}

// admit lets p's token in, and returns the bridge's URL.
func (b *Bridge) admit(p *process) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return "", errors.New("the run is closing")
	}
	if b.server == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", fmt.Errorf("serve tools: %w", err)
		}
		b.processes = map[string]*process{}
		b.server = &http.Server{Addr: listener.Addr().String(), Handler: http.HandlerFunc(b.serve)}
		go b.server.Serve(listener) //nolint:errcheck // it ends when it is closed
	}
	b.processes[p.token] = p
	return "http://" + b.server.Addr + "/mcp", nil
}

func (b *Bridge) dismiss(p *process) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.processes, p.token)
}

// waiting returns the process that works in folder, or nil.
func (b *Bridge) waiting(folder string) *process {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range b.processes {
		if p.from.Folder == folder {
			return p
		}
	}
	return nil
}

func (b *Bridge) serve(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	p := b.processes[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	b.mu.Unlock()
	if p == nil {
		http.Error(w, "the token is not a seat's", http.StatusUnauthorized)
		return
	}
	p.tools.ServeHTTP(w, r)
}

// A toolCall is a call that an agent is waiting on.
type toolCall struct {
	seat.ToolCall
	result chan seat.ToolResult // has room for one
}

// offer returns the MCP endpoint that hands p's tool calls to [process.await].
func (p *process) offer(tools []seat.Tool) http.Handler {
	// With no tools an agent must still ask for the list, to show that it took our settings.
	server := mcp.NewServer(&mcp.Implementation{Name: serverName, Version: "1"},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "tools/list" {
				p.reached.Store(true)
			}
			return next(ctx, method, req)
		}
	})
	for _, t := range tools {
		// The hint lets an agent make its calls together, and so in one step.
		hints := &mcp.ToolAnnotations{ReadOnlyHint: true}
		server.AddTool(&mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.Schema, Annotations: hints}, p.relay)
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}

func (p *process) relay(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	call := toolCall{seat.ToolCall{Name: req.Params.Name, Args: cmp.Or(string(req.Params.Arguments), "{}")}, make(chan seat.ToolResult, 1)}
	for calls := p.calls; ; calls = nil {
		select {
		case calls <- call:
		case result := <-call.result:
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result.Text}}, IsError: result.Failed}, nil
		case <-p.ended:
			return nil, errors.New("the turn has ended")
		}
	}
}
