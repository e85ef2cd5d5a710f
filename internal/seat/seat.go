// Package seat defines what the engine needs from a model. Each subpackage
// adapts one provider's API to it.
package seat

import (
	"context"
	"encoding/json"
)

// A Model continues conversations.
type Model interface {
	// Generate makes one request and never retries it. It succeeds only when
	// the provider finished the reply with a stop reason known to be good.
	// Any other error is a [*Fault], or the context's own.
	Generate(ctx context.Context, call Call) (Reply, error)
}

// A Call is a whole conversation so far. From one call to the next a seat's
// System and Tools never change and its Messages only grow, which is what
// prompt caches and signed reasoning both require.
type Call struct {
	// System is the same for all seats of a run that share a brief, so its
	// end is the place for a cache breakpoint. It may be empty.
	System string
	// Messages alternate between the engine and the model, and both the first
	// and the last are the engine's.
	Messages []Message
	// Tools may be empty. The model is never forced to call one.
	Tools []Tool
	// Schema is the JSON Schema of the answer that is due. The prompt already
	// shows it; an adapter for small models also constrains decoding with it.
	Schema json.RawMessage
	// MaxTokens caps the output, reasoning included.
	MaxTokens int
	// Thinking is the same in all calls of a conversation.
	Thinking Thinking
}

// A Message is one side's step in a conversation. It is journalled as it is.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"` // never reasoning
	// Calls are the tools that the model wants run.
	Calls []ToolCall `json:"calls,omitempty"`
	// Results answer all Calls of the message before, in order, ahead of Text.
	Results []ToolResult `json:"results,omitempty"`
	// Raw is the model's message in its provider's own form, reasoning and
	// signatures included. The adapter that wrote it sends it back in place of
	// Text and Calls; no other adapter ever sees it.
	Raw json.RawMessage `json:"raw,omitempty"`
}

// A Role says who wrote a message.
type Role string

// The two sides of a conversation.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// A Tool is a function offered to the model.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage // of its arguments, an object
}

// A ToolCall is the model's request to run a tool.
type ToolCall struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
	Args string `json:"args"` // as the model wrote them, so not always valid JSON
}

// A ToolResult answers the [ToolCall] with the same ID and Name.
type ToolResult struct {
	ID     string `json:"id,omitempty"`
	Name   string `json:"name"`
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
}

// A Reply is a finished message with text or tool calls, and what it used.
type Reply struct {
	Message Message
	Usage   Usage
	// Model is the provider's name for what answered, where it gives one.
	Model string
}

// Usage counts tokens. The four counts are disjoint, whatever the provider's
// own convention.
type Usage struct {
	Input      int `json:"input,omitempty"` // neither read from the cache nor written to it
	CacheRead  int `json:"cache_read,omitempty"`
	CacheWrite int `json:"cache_write,omitempty"`
	Output     int `json:"output,omitempty"` // reasoning included
}

// Total returns the sum of the four counts.
func (u Usage) Total() int { return u.Input + u.CacheRead + u.CacheWrite + u.Output }

// Plus returns the sum of u and v.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.CacheRead + v.CacheRead, u.CacheWrite + v.CacheWrite, u.Output + v.Output}
}
