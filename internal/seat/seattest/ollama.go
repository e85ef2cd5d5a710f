package seattest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"deliberate/internal/seat"
)

// ollama takes no tools and signs nothing.
var ollama = dialect{
	api:        Ollama,
	route:      "/api/chat",
	authorized: func(http.Header) bool { return true },
	parse:      parseOllama,
	stream:     streamOllama,
	errorEvent: encode(object{"error": messages[ServerError]}) + "\n",
	failure:    ollamaFailure,
}

// ollamaShow describes every model alike.
func ollamaShow(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, encode(object{"model_info": object{
		"general.architecture": "llama", "general.parameter_count": 8e9, "llama.context_length": 131072,
	}}))
}

func parseOllama(_ *http.Request, t *transcript) error {
	body := struct {
		Model    string          `json:"model"`
		Format   json.RawMessage `json:"format"`
		Stream   bool            `json:"stream"`
		Truncate bool            `json:"truncate"`
		Shift    bool            `json:"shift"`
		Think    any             `json:"think"`
		Options  struct {
			Context   int `json:"num_ctx"`
			MaxTokens int `json:"num_predict"`
		} `json:"options"`
		Messages []struct {
			Role    seat.Role
			Content string
		} `json:"messages"`
	}{Stream: true, Truncate: true, Shift: true}
	switch err := t.decode(t.Body, &body); {
	case err != nil:
		return err
	case !body.Stream:
		return errNotStreamed
	case body.Options.Context < 1:
		return errors.New("without num_ctx the context may be tiny")
	case body.Truncate || body.Shift:
		return errors.New("unless truncate and shift are false, an overflow is silent")
	}
	t.Model, t.MaxTokens, t.Schema = body.Model, body.Options.MaxTokens, body.Format
	for _, msg := range body.Messages {
		if msg.Role == "system" {
			t.System += msg.Content
		} else {
			t.addText(msg.Role, msg.Content)
		}
	}
	return nil
}

func streamOllama(model string, res Response, seal string) (content, closing string) {
	line := func(field, text string) string {
		return encode(object{"model": model, "done": false, "message": object{"role": "assistant", field: text}}) + "\n"
	}
	content = line("thinking", seal)
	for _, half := range halves(res.Text) {
		content += line("content", half)
	}
	return content, encode(object{
		"model":             model,
		"done":              true,
		"done_reason":       cmp.Or(map[Fault]string{Cut: "length", Refusal: "unload", UnknownStop: "unload"}[res.Fault], "stop"),
		"prompt_eval_count": prompt(res.Usage),
		"eval_count":        res.Usage.Output,
	}) + "\n"
}
