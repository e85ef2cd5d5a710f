package seattest

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"deliberate/internal/seat"
)

// chat stands for all compatible servers at once, so it sends reasoning in
// DeepSeek's form, OpenRouter's and Gemini's, and wants each of them back.
var chat = dialect{
	api:        Chat,
	route:      "/v1/chat/completions",
	authorized: func(h http.Header) bool { return hasBearer(h) || h["Authorization"] == nil },
	parse:      parseChat,
	seals:      4,
	stream:     streamChat,
	errorEvent: data(object{"error": object{"code": http.StatusBadGateway, "message": messages[ServerError]}}),
	failure:    openAIFailure,
}

type extraContent struct {
	Google struct {
		Signature string `json:"thought_signature"`
	}
}

func parseChat(_ *http.Request, t *transcript) error {
	var body struct {
		Model     string `json:"model"`
		MaxTokens int    `json:"max_tokens"`
		MaxOutput int    `json:"max_completion_tokens"`
		Stream    bool   `json:"stream"`
		Effort    string `json:"reasoning_effort"`
		Options   struct {
			Usage bool `json:"include_usage"`
		} `json:"stream_options"`
		Tools    []struct{ Function function } `json:"tools"`
		Messages []struct {
			Role      seat.Role
			Content   blocks
			CallID    string                             `json:"tool_call_id"`
			Reasoning string                             `json:"reasoning_content"`
			Details   []struct{ Text, Signature string } `json:"reasoning_details"`
			Extra     extraContent                       `json:"extra_content"`
			Calls     []struct {
				ID       string
				Function struct{ Name, Arguments string }
				Extra    extraContent `json:"extra_content"`
			} `json:"tool_calls"`
		} `json:"messages"`
	}
	switch err := t.decode(t.Body, &body); {
	case err != nil:
		return err
	case !body.Stream:
		return errNotStreamed
	case !body.Options.Usage:
		return errors.New("without include_usage the stream has no counts")
	case strings.HasPrefix(body.Model, "gpt-6") != (body.MaxTokens == 0):
		return errors.New("OpenAI's reasoning models take max_completion_tokens, and other models max_tokens")
	}
	t.Model, t.MaxTokens = body.Model, body.MaxTokens+body.MaxOutput
	for _, tool := range body.Tools {
		if strict := tool.Function.Strict; strict != nil && *strict {
			return errors.New("a tool is strict")
		}
		t.Tools = append(t.Tools, tool.Function.tool())
	}
	var err error
	for _, msg := range body.Messages {
		switch msg.Role {
		case "system":
			t.System += msg.Content.text()
		case "tool":
			err = cmp.Or(err, t.addResult(wordedResult(msg.CallID, msg.Content.text())))
		case seat.Assistant:
			t.addReasoning(msg.Reasoning, msg.Extra.Google.Signature)
			for _, detail := range msg.Details {
				if detail.Signature == "" {
					return errors.New("a block of reasoning_details has no signature")
				}
				t.addReasoning(detail.Text, detail.Signature)
			}
			for _, call := range msg.Calls {
				t.addReasoning(call.Extra.Google.Signature)
				t.addCall(call.ID, call.Function.Name, call.Function.Arguments)
			}
			fallthrough
		default:
			t.addText(msg.Role, msg.Content.text())
		}
	}
	return err
}

func streamChat(model string, res Response, seal string) (content, closing string) {
	chunk := func(delta object, reason any) string {
		return data(object{"model": model, "usage": nil, "choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}}})
	}
	content = ": keep-alive\n\n" + chunk(object{"role": "assistant", "content": nil}, nil)
	for _, half := range halves(seal) {
		content += chunk(object{"reasoning_content": half, "reasoning_details": []object{{"type": "reasoning.text", "index": 0, "text": half}}}, nil)
	}
	content += chunk(object{"reasoning_details": []object{{"type": "reasoning.text", "index": 0, "signature": seal}}}, nil)
	for _, half := range halves(res.Text) {
		content += chunk(object{"content": half}, nil)
	}
	// Gemini signs the first call, or else the message.
	signed := object{"google": object{"thought_signature": seal}}
	last, reason := object{"extra_content": signed}, "stop"
	for i, call := range res.Calls {
		start := object{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name}}
		if i == 0 {
			start["extra_content"], last, reason = signed, object{}, "tool_calls"
		}
		content += chunk(object{"tool_calls": []object{start}}, nil)
		for _, half := range halves(call.Args) {
			content += chunk(object{"tool_calls": []object{{"index": i, "function": object{"arguments": half}}}}, nil)
		}
	}

	reason = cmp.Or(map[Fault]string{Cut: "length", Refusal: "content_filter", UnknownStop: "error"}[res.Fault], reason)
	return content, chunk(last, reason) + data(object{"model": model, "choices": []any{}, "usage": object{
		"prompt_tokens":         prompt(res.Usage),
		"prompt_tokens_details": object{"cached_tokens": res.Usage.CacheRead, "cache_write_tokens": res.Usage.CacheWrite},
		"completion_tokens":     res.Usage.Output,
		"total_tokens":          res.Usage.Total(),
	}}) + "data: [DONE]\n\n"
}
