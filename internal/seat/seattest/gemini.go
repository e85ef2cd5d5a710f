package seattest

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"deliberate/internal/seat"
)

var gemini = dialect{
	api:        Gemini,
	route:      "/{version}/models/{call}",
	authorized: func(h http.Header) bool { return h.Get("X-Goog-Api-Key") == Key },
	parse:      parseGemini,
	seals:      1,
	stream:     streamGemini,
	errorEvent: data(object{"error": object{"code": http.StatusServiceUnavailable, "status": "UNAVAILABLE", "message": messages[ServerError]}}),
	failure:    geminiFailure,
}

type geminiContent struct {
	Role  string
	Parts []struct {
		Text             *string
		ThoughtSignature string
		Thought          bool
		FunctionCall     *struct {
			ID, Name string
			Args     json.RawMessage
		}
		FunctionResponse *struct {
			ID, Name string
			Response struct{ Output, Error string }
		}
	}
}

func parseGemini(r *http.Request, t *transcript) error {
	var (
		body struct {
			System   geminiContent   `json:"systemInstruction"`
			Contents []geminiContent `json:"contents"`
			Config   json.RawMessage `json:"generationConfig"`
			Tools    []struct {
				FunctionDeclarations []struct {
					Name, Description    string
					ParametersJSONSchema json.RawMessage
				}
			} `json:"tools"`
		}
		config struct {
			MaxTokens int    `json:"maxOutputTokens"`
			Thinking  object `json:"thinkingConfig"`
		}
	)
	model, streamed := strings.CutSuffix(r.PathValue("call"), ":streamGenerateContent")
	if !streamed || r.URL.Query().Get("alt") != "sse" {
		return errNotStreamed
	}
	err := t.decode(t.Body, &body)
	if err == nil && body.Config != nil {
		err = t.decode(body.Config, &config)
	}
	t.Model, t.MaxTokens = model, config.MaxTokens
	for _, part := range body.System.Parts {
		t.System += *cmp.Or(part.Text, new(""))
	}
	for _, tool := range body.Tools {
		for _, f := range tool.FunctionDeclarations {
			t.Tools = append(t.Tools, seat.Tool{Name: f.Name, Description: f.Description, Schema: f.ParametersJSONSchema})
		}
	}
	for _, content := range body.Contents {
		err = cmp.Or(err, content.addTo(t))
	}
	return err
}

func (c geminiContent) addTo(t *transcript) error {
	role, ok := map[string]seat.Role{"user": seat.User, "model": seat.Assistant}[c.Role]
	if !ok {
		return errors.New("a role must be user or model")
	}
	for _, part := range c.Parts {
		if part.ThoughtSignature != "" {
			t.addReasoning(part.ThoughtSignature)
		}
		switch call, result := part.FunctionCall, part.FunctionResponse; {
		case call != nil:
			if len(t.from(role).Calls) == 0 && part.ThoughtSignature == "" {
				return errors.New("the reasoning of a function call is missing")
			}
			t.addCall(call.ID, call.Name, cmp.Or(string(call.Args), "{}"))
		case result != nil:
			out := result.Response
			if err := t.addResult(seat.ToolResult{ID: result.ID, Name: result.Name, Text: out.Output + out.Error, Failed: out.Error != ""}); err != nil {
				return err
			}
		case part.Text == nil || *part.Text == "" && part.ThoughtSignature == "":
			return errors.New("a part is empty")
		case !part.Thought:
			t.addText(role, *part.Text)
		}
	}
	return nil
}

func streamGemini(model string, res Response, seal string) (content, closing string) {
	chunk := func(part object) object {
		return object{"content": object{"role": "model", "parts": []object{part}}}
	}
	parts := []object{{"text": seal, "thought": true}}
	for _, half := range halves(res.Text) {
		parts = append(parts, object{"text": half})
	}
	// The signature is on the first call, or else on an empty last part.
	last := object{"text": "", "thoughtSignature": seal}
	for i, call := range res.Calls {
		part := object{"functionCall": object{"id": call.ID, "name": call.Name, "args": json.RawMessage(call.Args)}}
		if i == 0 {
			part["thoughtSignature"], last = seal, object{"text": ""}
		}
		parts = append(parts, part)
	}
	for _, part := range parts {
		content += data(object{"modelVersion": model, "candidates": []object{chunk(part)}})
	}

	end := chunk(last)
	end["finishReason"] = cmp.Or(map[Fault]string{Cut: "MAX_TOKENS", Refusal: "SAFETY", UnknownStop: "MALFORMED_FUNCTION_CALL"}[res.Fault], "STOP")
	thoughts := res.Usage.Output / 2
	return content, data(object{"modelVersion": model, "candidates": []object{end}, "usageMetadata": object{
		"promptTokenCount":        prompt(res.Usage),
		"cachedContentTokenCount": res.Usage.CacheRead,
		"totalTokenCount":         res.Usage.Total(),
		"thoughtsTokenCount":      thoughts,
		"candidatesTokenCount":    res.Usage.Output - thoughts,
	}})
}
