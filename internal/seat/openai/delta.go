package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"deliberate/internal/seat"
)

// A chatMessage is an assistant's message, or one streamed piece of it. The
// SDK's accumulator drops the fields that other vendors have added for
// reasoning, and their servers refuse a history without them.
type chatMessage struct {
	Role             string           `json:"role"`
	Content          string           `json:"content"`
	ToolCalls        []chatCall       `json:"tool_calls,omitempty"`
	Reasoning        string           `json:"reasoning,omitempty"`         // vLLM, OpenRouter
	ReasoningContent string           `json:"reasoning_content,omitempty"` // DeepSeek, llama.cpp
	ReasoningDetails []map[string]any `json:"reasoning_details,omitempty"` // OpenRouter
	ExtraContent     any              `json:"extra_content,omitempty"`     // Gemini
}

type chatCall struct {
	Index    int    `json:"index,omitempty"` // in a stream only
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	ExtraContent any `json:"extra_content,omitempty"`
}

// inlineReasoning matches what a server without a reasoning parser leaves at
// the start of the content.
var inlineReasoning = regexp.MustCompile(`(?s)^\s*<think>.*?(</think>\s*|$)`)

func (m *chatMessage) add(delta chatMessage) {
	m.Content += delta.Content
	m.Reasoning += delta.Reasoning
	m.ReasoningContent += delta.ReasoningContent
	if delta.ExtraContent != nil {
		m.ExtraContent = delta.ExtraContent
	}
	for _, piece := range delta.ReasoningDetails {
		m.addDetail(piece)
	}
	for _, piece := range delta.ToolCalls {
		call := m.callFor(piece)
		call.ID = cmp.Or(call.ID, piece.ID)
		call.Function.Name = cmp.Or(call.Function.Name, piece.Function.Name)
		call.Function.Arguments += piece.Function.Arguments
		if piece.ExtraContent != nil {
			call.ExtraContent = piece.ExtraContent
		}
	}
}

// callFor returns the call that piece continues, or a new one. The index alone
// cannot tell, as some servers give every call the same.
func (m *chatMessage) callFor(piece chatCall) *chatCall {
	for i, call := range slices.Backward(m.ToolCalls) {
		if call.Index == piece.Index && (piece.ID == "" || piece.ID == call.ID) {
			return &m.ToolCalls[i]
		}
	}
	m.ToolCalls = append(m.ToolCalls, chatCall{Index: piece.Index, Type: "function"})
	return &m.ToolCalls[len(m.ToolCalls)-1]
}

// addDetail joins the pieces of a readable block, since its signature covers
// the whole text. Encrypted blocks arrive whole.
func (m *chatMessage) addDetail(piece map[string]any) {
	field := ""
	switch piece["type"] {
	case "reasoning.text":
		field = "text"
	case "reasoning.summary":
		field = "summary"
	}
	var last map[string]any
	if n := len(m.ReasoningDetails); n > 0 {
		last = m.ReasoningDetails[n-1]
	}
	lastIndex, _ := last["index"].(float64)
	index, _ := piece["index"].(float64)
	if field == "" || last["type"] != piece["type"] || lastIndex != index {
		m.ReasoningDetails = append(m.ReasoningDetails, piece)
		return
	}
	head, _ := last[field].(string)
	tail, _ := piece[field].(string)
	maps.DeleteFunc(piece, func(_ string, v any) bool { return v == nil || v == "" })
	maps.Copy(last, piece)
	last[field] = head + tail
}

// finish returns the whole message. Its position in the conversation keeps the
// ids unique that are made up for calls without one.
func (m *chatMessage) finish(position int) (msg seat.Message, err error) {
	m.Role = "assistant"
	msg.Text = inlineReasoning.ReplaceAllString(m.Content, "")
	for i := range m.ToolCalls {
		call := &m.ToolCalls[i]
		call.Index = 0
		call.ID = cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", position, i))
		call.Function.Arguments = cmp.Or(call.Function.Arguments, "{}")
		msg.Calls = append(msg.Calls, seat.ToolCall{ID: call.ID, Name: call.Function.Name, Args: call.Function.Arguments})
	}
	msg.Raw, err = json.Marshal(m)
	return msg, err
}
