package seattest_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"deliberate/internal/seat"
	"deliberate/internal/seat/seattest"
)

// A violation rewrites a good request's body so that it breaks one rule.
type violation struct{ pattern, with, says string }

var (
	sampling   = violation{`^{`, `{"temperature":0,`, "temperature is not supported"}
	forcedTool = violation{`^{`, `{"tool_choice":"required",`, "tool_choice is not supported"}
	unstreamed = violation{`"stream":true`, `"stream":false`, "stream must be true"}
	editedPast = violation{`package a`, `package b`, "reasoning of message 3"}
)

func forged(field string) violation {
	return violation{`"` + field + `":"[0-9a-f]{4}`, `"` + field + `":"zzzz`, "reasoning of message 1"}
}

var rules = map[seattest.API]struct {
	path       string
	violations []violation
}{
	seattest.Anthropic: {"/v1/messages", []violation{
		sampling, forcedTool, unstreamed, editedPast, forged("thinking"), forged("signature"), forged("data"),
		{`"tool_use_id":"c2"`, `"tool_use_id":"c9"`, "does not match"},
		{`Let me look\.`, ``, "blank"},
		{`"type":"text"`, `"type":"text","cache_control":{}`, "too many"},
		{`"input_schema"`, `"strict":true,"input_schema"`, "strict"},
		{`"max_tokens":64000`, `"max_tokens":0`, "max_tokens"},
	}},
	seattest.Responses: {"/v1/responses", []violation{
		sampling, forcedTool, unstreamed, editedPast, forged("encrypted_content"),
		{`"phase":"\w+"`, `"phase":null`, "phase"},
		{`"store":false`, `"store":null`, "store"},
		{`"strict":false`, `"strict":null`, "strict"},
		{`"type":"function_call"`, `"type":"reasoning"`, "answers no call"},
		{`64000`, `15`, "minimum"},
		{modelID, "gpt-5.5", "prompt_cache_breakpoint"},
	}},
	seattest.Chat: {"/v1/chat/completions", []violation{
		sampling, forcedTool, unstreamed, editedPast,
		forged("reasoning_content"), forged("text"), forged("signature"), forged("thought_signature"),
		{`"tool_call_id":"c2"`, `"tool_call_id":"c9"`, "does not match"},
		{`"role":"tool"`, `"role":"user"`, "has no result"},
		{`"include_usage":true`, ``, "include_usage"},
	}},
	seattest.Gemini: {"/v1beta/models/" + modelID + ":streamGenerateContent?alt=sse", []violation{
		editedPast, forged("thoughtSignature"),
		{`^{`, `{"toolConfig":{},`, "toolConfig is not supported"},
		{`"maxOutputTokens"`, `"topK"`, "topK is not supported"},
		{`"thoughtSignature"`, `"dropped"`, "missing"},
		{`"name":"read","response"`, `"name":"list","response"`, "does not match"},
		{`"role":"model"`, `"role":"assistant"`, "role"},
		{`And again\.`, ``, "empty"},
		{`"text":"",`, ``, "empty"},
	}},
	seattest.Ollama: {"/api/chat", []violation{
		{`"num_ctx":\d+`, `"num_ctx":0`, "num_ctx"},
		{`"truncate":false`, `"truncate":null`, "truncate"},
		{`"shift":false`, `"shift":true`, "shift"},
		{`"role":"user"`, `"role":"assistant"`, "must be the user's"},
	}},
}

func TestServerRejectsEachViolation(t *testing.T) {
	each(t, all, stepwise, func(t *testing.T, api seattest.API, model seat.Model, server *seattest.Server) {
		if api == seattest.Ollama {
			must(model.Generate(t.Context(), hello))
		} else {
			converse(t, model)
		}
		requests := server.Requests()
		good := requests[len(requests)-1]
		post := func(body string) (int, string) {
			req := must(http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+rules[api].path, strings.NewReader(body)))
			req.Header = good.Header
			res, err := http.DefaultClient.Do(req)
			if err != nil {
				t.Fatal(err)
			}
			defer res.Body.Close()
			return res.StatusCode, string(must(io.ReadAll(res.Body)))
		}
		if status, says := post(string(good.Body)); status != http.StatusOK {
			t.Fatalf("the good request got %d %s", status, says)
		}
		for _, v := range rules[api].violations {
			status, says := post(regexp.MustCompile(v.pattern).ReplaceAllString(string(good.Body), v.with))
			if status != http.StatusBadRequest || !strings.Contains(says, v.says) {
				t.Errorf("%s as %s: got %d %.150s, want 400 %s", v.pattern, v.with, status, says, v.says)
			}
		}
		good.Header.Set("Authorization", "Bearer wrong")
		good.Header.Set("X-Goog-Api-Key", "wrong")
		if _, says := post(string(good.Body)); strings.Contains(says, "key is not valid") == (api == seattest.Ollama) {
			t.Errorf("a wrong key got %.150s", says)
		}
	})
}
