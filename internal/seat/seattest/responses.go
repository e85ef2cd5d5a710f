package seattest

import (
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"deliberate/internal/seat"
)

const (
	minOutputTokens = 16
	maxCacheKey     = 64
)

// beforeBreakpoints matches the models older than GPT-5.6.
var beforeBreakpoints = regexp.MustCompile(`^(o\d|gpt-4|gpt-5(\.[1-5])?(-|$))`)

var responses = dialect{
	api:        Responses,
	route:      "/v1/responses",
	authorized: hasBearer,
	parse:      parseResponses,
	seals:      1,
	stream:     streamResponses,
	errorEvent: event("response.failed", object{"response": object{
		"status": "failed", "error": object{"code": "server_error", "message": messages[ServerError]},
	}}),
	failure: openAIFailure,
}

// A namespace is a group of tools, each of which a script knows as NAMESPACE.NAME.
type namespace struct {
	function
	Tools []function
}

func (n namespace) tools() (tools []seat.Tool) {
	if n.Tools == nil { // it is a tool outside any group
		return []seat.Tool{n.tool()}
	}
	for _, f := range n.Tools {
		f.Name = n.Name + "." + f.Name
		tools = append(tools, f.tool())
	}
	return tools
}

func parseResponses(_ *http.Request, t *transcript) error {
	var body struct {
		Model     string                  `json:"model"`
		MaxTokens int                     `json:"max_output_tokens"`
		Stream    bool                    `json:"stream"`
		Store     *bool                   `json:"store"`
		CacheKey  string                  `json:"prompt_cache_key"`
		Reasoning struct{ Effort string } `json:"reasoning"`
		Include   []string                `json:"include"`
		Tools     []namespace             `json:"tools"`
		Input     []struct {
			Type, ID, Phase, Name, Arguments string

			Role            seat.Role
			Content, Output blocks
			Tools           []namespace
			CallID          string `json:"call_id"`
			Encrypted       string `json:"encrypted_content"`
		} `json:"input"`
	}
	switch err := t.decode(t.Body, &body); {
	case err != nil:
		return err
	case !body.Stream:
		return errNotStreamed
	case body.Store == nil || *body.Store:
		return errors.New("store must be false")
	case body.MaxTokens < minOutputTokens && !t.lenient:
		return errors.New("max_output_tokens is below the minimum")
	case len(body.CacheKey) > maxCacheKey:
		return errors.New("prompt_cache_key is too long")
	}
	t.Model, t.MaxTokens = body.Model, body.MaxTokens
	for _, f := range body.Tools {
		if (f.Strict == nil || *f.Strict) && !t.lenient { // the default in this API
			return errors.New("a tool is strict")
		}
		t.Tools = append(t.Tools, f.tools()...)
	}
	var err error
	for _, item := range body.Input {
		for _, b := range item.Content {
			if b.Breakpoint != nil && beforeBreakpoints.MatchString(body.Model) {
				return errors.New("prompt_cache_breakpoint is not supported with this model")
			}
		}
		switch {
		case item.Type == "additional_tools":
			for _, space := range item.Tools {
				t.Tools = append(t.Tools, space.tools()...)
			}
		case item.Type == "reasoning":
			t.addReasoning(item.Encrypted)
		case item.Type == "function_call":
			t.addCall(item.CallID, item.Name, item.Arguments)
		case item.Type == "function_call_output":
			err = cmp.Or(err, t.addResult(wordedResult(item.CallID, item.Output.text())))
		case item.Role == "developer" || item.Role == "system":
			t.System += item.Content.text()
		case item.ID != "" && item.Phase == "" && !t.lenient:
			return errors.New("a replayed message has lost its phase")
		default:
			t.addText(item.Role, item.Content.text())
		}
	}
	return err
}

func streamResponses(model string, res Response, seal string) (content, closing string) {
	items := []object{{"type": "reasoning", "id": "rs_" + seal, "summary": []any{}, "encrypted_content": seal}}
	part, phase := object{"type": "output_text", "text": res.Text, "annotations": []any{}}, "final_answer"
	if res.Fault == Refusal {
		part = object{"type": "refusal", "refusal": "simulated: a refusal"}
	}
	if len(res.Calls) > 0 {
		phase = "commentary"
	}
	if part["text"] != "" {
		items = append(items, object{
			"type": "message", "id": "msg_" + seal, "role": "assistant", "status": "completed", "phase": phase, "content": []object{part},
		})
	}
	for _, call := range res.Calls {
		item := object{"type": "function_call", "id": "fc_" + call.ID, "call_id": call.ID, "name": call.Name, "arguments": call.Args}
		if space, name, ok := strings.Cut(call.Name, "."); ok {
			item["namespace"], item["name"] = space, name
		}
		items = append(items, item)
	}

	content = event("response.created", object{"response": object{"model": model, "status": "in_progress"}})
	for i, item := range items {
		content += event("response.output_item.added", object{"output_index": i, "item": object{"type": item["type"], "id": item["id"]}})
		content += event("response.output_item.done", object{"output_index": i, "item": item})
	}
	response := object{"id": "resp_" + seal, "model": model, "status": "completed", "error": nil, "output": items, "usage": object{
		"input_tokens":         prompt(res.Usage),
		"input_tokens_details": object{"cached_tokens": res.Usage.CacheRead, "cache_write_tokens": res.Usage.CacheWrite},
		"output_tokens":        res.Usage.Output,
		"total_tokens":         res.Usage.Total(),
	}}
	if reason, ok := map[Fault]string{Cut: "max_output_tokens", UnknownStop: "unheard_of"}[res.Fault]; ok {
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": reason}
		return content, event("response.incomplete", object{"response": response})
	}
	return content, event("response.completed", object{"response": response})
}
