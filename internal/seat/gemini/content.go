package gemini

import (
	"encoding/json"
	"reflect"

	"google.golang.org/genai"

	"deliberate/internal/seat"
)

// config asks for no caching, which Gemini does by itself.
func config(id string, call seat.Call) *genai.GenerateContentConfig {
	c := &genai.GenerateContentConfig{
		MaxOutputTokens: int32(call.MaxTokens),
		ThinkingConfig:  thinking(id, call),
		HTTPOptions:     &genai.HTTPOptions{ExtrasRequestProvider: restoreEmptyText}, // ignored if set on the client
	}
	if call.System != "" {
		c.SystemInstruction = genai.NewContentFromText(call.System, genai.RoleUser)
	}
	var functions []*genai.FunctionDeclaration
	for _, tool := range call.Tools {
		functions = append(functions, &genai.FunctionDeclaration{
			Name:                 tool.Name,
			Description:          tool.Description,
			ParametersJsonSchema: tool.Schema,
		})
	}
	if functions != nil {
		c.Tools = []*genai.Tool{{FunctionDeclarations: functions}}
	}
	return c
}

func contents(messages []seat.Message) ([]*genai.Content, error) {
	var history []*genai.Content
	for _, msg := range messages {
		content := &genai.Content{Role: genai.RoleUser}
		history = append(history, content)
		if msg.Role == seat.Assistant {
			content.Role = genai.RoleModel
		}
		if msg.Raw != nil {
			if err := json.Unmarshal(msg.Raw, &content.Parts); err != nil {
				return nil, err
			}
			continue
		}
		for _, result := range msg.Results {
			field := "output"
			if result.Failed {
				field = "error"
			}
			content.Parts = append(content.Parts, &genai.Part{FunctionResponse: &genai.FunctionResponse{
				ID: result.ID, Name: result.Name, Response: map[string]any{field: result.Text},
			}})
		}
		if msg.Text != "" {
			content.Parts = append(content.Parts, genai.NewPartFromText(msg.Text))
		}
	}
	return history, nil
}

// restoreEmptyText mends a request's body. A signature often comes on a part
// whose text is empty; the SDK omits that text, which leaves a part of no kind.
func restoreEmptyText(body map[string]any) map[string]any {
	history, _ := body["contents"].([]map[string]any)
	for _, content := range history {
		parts, _ := content["parts"].([]map[string]any)
		for _, part := range parts {
			if part["thoughtSignature"] != nil && (len(part) == 1 || len(part) == 2 && part["thought"] != nil) {
				part["text"] = ""
			}
		}
	}
	return body
}

// message keeps the parts as they were streamed, because a signature holds
// only on the part that it came with. It drops wholly empty ones, which often
// end a stream and which the API does not take back.
func message(parts []*genai.Part) (msg seat.Message, err error) {
	var kept []*genai.Part
	for _, part := range parts {
		switch {
		case part == nil || reflect.ValueOf(*part).IsZero():
			continue
		case part.FunctionCall != nil:
			call := seat.ToolCall{ID: part.FunctionCall.ID, Name: part.FunctionCall.Name, Args: "{}"}
			if part.FunctionCall.Args != nil {
				args, _ := json.Marshal(part.FunctionCall.Args) // they were decoded from JSON
				call.Args = string(args)
			}
			msg.Calls = append(msg.Calls, call)
		case !part.Thought:
			msg.Text += part.Text
		}
		kept = append(kept, part)
	}
	msg.Raw, err = json.Marshal(kept)
	return msg, err
}
