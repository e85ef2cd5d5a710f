package openai

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"

	"deliberate/internal/seat"
)

// These tests cover streams that the contract suite's server does not send.

var hello = seat.Call{Messages: []seat.Message{{Role: seat.User, Text: "hello"}}, MaxTokens: 16}

// serve returns the URL of a server that answers with the events.
func serve(t *testing.T, events ...string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for _, event := range events {
			fmt.Fprintf(w, "data: %s\n\n", event)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func chat(t *testing.T, deltas ...string) seat.Reply {
	t.Helper()
	var events []string
	for _, delta := range deltas {
		events = append(events, `{"choices":[{"delta":`+delta+`}]}`)
	}
	events = append(events, `{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":5,"completion_tokens":2,"total_tokens":15}}`)
	reply, err := Compatible("m", serve(t, events...), "").Generate(t.Context(), hello)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func respond(t *testing.T, events ...string) (seat.Reply, error) {
	t.Setenv("OPENAI_API_KEY", "dummy-key")
	t.Setenv("OPENAI_BASE_URL", serve(t, events...))
	model, err := New("m")
	if err != nil {
		t.Fatal(err)
	}
	return model.Generate(t.Context(), hello)
}

func TestInlineReasoningIsNotText(t *testing.T) {
	reply := chat(t, `{"content":"<think>I might accept"}`, `{"content":"</think>\nI object to <think> tags"}`)
	if got, want := reply.Message.Text, "I object to <think> tags"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReasoningCountedOnlyInTheTotalIsOutput(t *testing.T) {
	if got, want := chat(t, `{"content":"ok"}`).Usage, (seat.Usage{Input: 5, Output: 10}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCallsAreToldApartByIndexOrID(t *testing.T) {
	reply := chat(t,
		`{"tool_calls":[{"id":"a","function":{"name":"read","arguments":"{}"}}]}`,
		`{"tool_calls":[{"id":"b","function":{"name":"read","arguments":"{not"}}]}`,
		`{"tool_calls":[{"index":1,"function":{"name":"list"}}]}`,
		`{"tool_calls":[{"index":0,"function":{"arguments":" JSON"}}]}`)
	want := []seat.ToolCall{{ID: "a", Name: "read", Args: "{}"}, {ID: "b", Name: "read", Args: "{not JSON"}, {ID: "call_1_2", Name: "list", Args: "{}"}}
	if diff := cmp.Diff(want, reply.Message.Calls); diff != "" {
		t.Error(diff)
	}
}

func TestEncryptedReasoningBlocksStayApart(t *testing.T) {
	const a, b = `{"data":"a","type":"reasoning.encrypted"}`, `{"data":"b","type":"reasoning.encrypted"}`
	reply := chat(t, `{"reasoning_details":[`+a+`]}`, `{"reasoning_details":[`+b+`],"content":"ok"}`)
	want := `{"role":"assistant","content":"ok","reasoning_details":[` + a + "," + b + `]}`
	if diff := cmp.Diff(want, string(reply.Message.Raw)); diff != "" {
		t.Error(diff)
	}
}

func TestCommentaryIsNotPartOfTheAnswer(t *testing.T) {
	const item = `{"type":"response.output_item.done","item":{"type":"message","phase":%q,"content":[{"type":"output_text","text":%q}]}}`
	reply, err := respond(t, fmt.Sprintf(item, "commentary", "a draft"), fmt.Sprintf(item, "final_answer", "the answer"),
		`{"type":"response.completed","response":{"status":"completed"}}`)
	if err != nil || reply.Message.Text != "the answer" {
		t.Errorf("got %q, %v", reply.Message.Text, err)
	}
}

func TestErrorEventIsClassifiedInEitherShape(t *testing.T) {
	for _, event := range []string{`{"type":"error","code":"insufficient_quota"}`, `{"type":"error","error":{"code":"insufficient_quota"}}`} {
		_, err := respond(t, event)
		if fault, ok := errors.AsType[*seat.Fault](err); !ok || fault.Kind != seat.OutOfCredit {
			t.Errorf("%s: got %v", event, err)
		}
	}
}
