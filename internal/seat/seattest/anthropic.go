package seattest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"deliberate/internal/seat"
)

const maxBreakpoints = 4

var anthropic = dialect{
	api:        Anthropic,
	route:      "/v1/messages",
	authorized: func(h http.Header) bool { return hasBearer(h) || h.Get("X-Api-Key") == Key },
	parse:      parseAnthropic,
	seals:      3,
	stream:     streamAnthropic,
	errorEvent: event("error", object{"error": object{"type": "overloaded_error", "message": messages[ServerError]}}),
	failure:    anthropicFailure,
}

func parseAnthropic(r *http.Request, t *transcript) error {
	var body struct {
		Model     string `json:"model"`
		MaxTokens int    `json:"max_tokens"`
		Stream    bool   `json:"stream"`
		System    blocks `json:"system"`
		Thinking  struct {
			Budget *int `json:"budget_tokens"`
		} `json:"thinking"`
		Output   struct{ Effort string } `json:"output_config"`
		Messages []struct {
			Role    seat.Role
			Content blocks
		} `json:"messages"`
		Tools []struct {
			function
			InputSchema json.RawMessage `json:"input_schema"`
		} `json:"tools"`
	}
	switch err := t.decode(t.Body, &body); {
	case err != nil:
		return err
	case r.Header.Get("Anthropic-Version") == "":
		return errors.New("the anthropic-version header is required")
	case !body.Stream:
		return errNotStreamed
	case body.MaxTokens < 1:
		return errors.New("max_tokens is required")
	case body.Thinking.Budget != nil && (*body.Thinking.Budget < 1024 || *body.Thinking.Budget >= body.MaxTokens):
		return errors.New("budget_tokens must be at least 1024, and less than max_tokens")
	case bytes.Count(t.Body, []byte(`"cache_control":`)) > maxBreakpoints:
		return errors.New("too many blocks have cache_control")
	}
	t.Model, t.MaxTokens, t.System = body.Model, body.MaxTokens, body.System.text()
	for _, tool := range body.Tools {
		if tool.Strict != nil && *tool.Strict && !t.lenient {
			return errors.New("a tool is strict")
		}
		t.Tools = append(t.Tools, seat.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.InputSchema})
	}
	err := noBlankText(body.System)
	for _, msg := range body.Messages {
		err = cmp.Or(err, noBlankText(msg.Content))
		if msg.Role == "system" && t.lenient {
			t.System += msg.Content.text()
			continue
		}
		for _, b := range msg.Content {
			switch b.Type {
			case "text":
				t.addText(msg.Role, b.Text)
			case "thinking", "redacted_thinking":
				t.addReasoning(b.Thinking, b.Signature, b.Data)
			case "tool_use":
				t.addCall(b.ID, b.Name, string(b.Input))
			case "tool_result":
				err = cmp.Or(err, noBlankText(b.Content), t.addResult(seat.ToolResult{ID: b.ToolUseID, Text: b.Content.text(), Failed: b.IsError}))
			default:
				return errors.New("a block has an unknown type")
			}
		}
	}
	return err
}

func noBlankText(content blocks) error {
	for _, b := range content {
		if b.Type == "text" && strings.TrimSpace(b.Text) == "" {
			return errors.New("a text block is blank")
		}
	}
	return nil
}

func streamAnthropic(model string, res Response, seal string) (content, closing string) {
	content = event("message_start", object{"message": object{
		"id": "msg_" + seal, "type": "message", "role": "assistant", "model": model, "content": []any{},
		"usage": object{
			"input_tokens":                res.Usage.Input,
			"cache_read_input_tokens":     res.Usage.CacheRead,
			"cache_creation_input_tokens": res.Usage.CacheWrite,
			"output_tokens":               1,
		},
	}}) + event("ping", object{})

	index := 0
	add := func(start object, deltas ...object) {
		content += event("content_block_start", object{"index": index, "content_block": start})
		for _, delta := range deltas {
			content += event("content_block_delta", object{"index": index, "delta": delta})
		}
		content += event("content_block_stop", object{"index": index})
		index++
	}
	deltas := func(kind, field, text string) (list []object) {
		for _, half := range halves(text) {
			list = append(list, object{"type": kind, field: half})
		}
		return list
	}
	add(object{"type": "thinking", "thinking": "", "signature": ""},
		append(deltas("thinking_delta", "thinking", seal), object{"type": "signature_delta", "signature": seal})...)
	add(object{"type": "redacted_thinking", "data": seal})
	add(object{"type": "text", "text": ""}, deltas("text_delta", "text", res.Text)...)
	reason := "end_turn"
	for _, call := range res.Calls {
		reason = "tool_use"
		add(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}},
			deltas("input_json_delta", "partial_json", call.Args)...)
	}

	reason = cmp.Or(map[Fault]string{Cut: "max_tokens", Refusal: "refusal", UnknownStop: "schema_enforcement_failed"}[res.Fault], reason)
	content += event("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": res.Usage.Output}})
	return content, event("message_stop", object{})
}
