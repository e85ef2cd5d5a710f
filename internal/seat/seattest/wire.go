package seattest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"deliberate/internal/seat"
)

type object = map[string]any

var errNotStreamed = errors.New("stream must be true")

// decode refuses all fields at the top of body but those that v has, which is
// how sampling parameters and tool choice are kept out.
func (t *transcript) decode(body []byte, v any) error {
	if t.lenient {
		return json.Unmarshal(body, v)
	}
	var given, known object
	if err := errors.Join(json.Unmarshal(body, &given), json.Unmarshal(body, v), json.Unmarshal([]byte(encode(v)), &known)); err != nil {
		return err
	}
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if _, ok := known[field]; !ok {
			return fmt.Errorf("%s is not supported", field)
		}
	}
	return nil
}

// encode panics on what is not JSON, which can only be a script's Args.
func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// A block is a piece of content in the Anthropic and OpenAI APIs.
type block struct {
	Type, Text, Thinking, Signature, Data, ID, Name string

	Input      json.RawMessage
	Content    blocks
	ToolUseID  string `json:"tool_use_id"`
	IsError    bool   `json:"is_error"`
	Breakpoint any    `json:"prompt_cache_breakpoint"`
}

// blocks is content, for which a plain string is shorthand.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]block)(b))
	}
	*b = blocks{{Type: "text"}}
	return json.Unmarshal(data, &(*b)[0].Text)
}

func (b blocks) text() (text string) {
	for _, block := range b {
		text += block.Text
	}
	return text
}

// A function is a tool as both of OpenAI's APIs declare it.
type function struct {
	Name, Description string
	Parameters        json.RawMessage
	Strict            *bool
}

func (f function) tool() seat.Tool {
	return seat.Tool{Name: f.Name, Description: f.Description, Schema: f.Parameters}
}

// wordedResult reads a result from an API that has no flag for failure.
func wordedResult(id, output string) seat.ToolResult {
	text, failed := strings.CutPrefix(output, "error: ")
	return seat.ToolResult{ID: id, Text: text, Failed: failed}
}

func hasBearer(h http.Header) bool { return h.Get("Authorization") == "Bearer "+Key }

// data returns a server-sent event without a name.
func data(v object) string { return "data: " + encode(v) + "\n\n" }

// event returns a server-sent event that is named after its type.
func event(kind string, v object) string {
	v["type"] = kind
	return "event: " + kind + "\n" + data(v)
}

// halves splits text, so that a client has to join what is streamed.
func halves(text string) []string {
	if text == "" {
		return nil
	}
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

// prompt returns the input tokens, cached or not.
func prompt(u seat.Usage) int { return u.Total() - u.Output }
