package seattest_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"deliberate/internal/seat"
	"deliberate/internal/seat/anthropic"
	"deliberate/internal/seat/gemini"
	"deliberate/internal/seat/ollama"
	"deliberate/internal/seat/openai"
	"deliberate/internal/seat/seattest"
)

const modelID = "gpt-6-test"

var (
	hosted = []seattest.API{seattest.Anthropic, seattest.Responses, seattest.Chat, seattest.Gemini}
	all    = append(slices.Clone(hosted), seattest.Ollama)

	hello = seat.Call{Messages: []seat.Message{{Role: seat.User, Text: "hello"}}, MaxTokens: 16}
	read  = seat.Tool{Name: "read", Description: "Reads.", Schema: json.RawMessage(
		`{"additionalProperties":false,"properties":{"path":{"type":"string"}},"required":["path"],"type":"object"}`)}
)

// serve starts a server and points the environment at it.
func serve(t *testing.T, script seattest.Script) *seattest.Server {
	server := seattest.NewServer(script)
	t.Cleanup(server.Close)
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	return server
}

func always(res seattest.Response) seattest.Script {
	return func(seattest.Request) seattest.Response { return res }
}

func construct(api seattest.API, url string) (seat.Model, error) {
	switch api {
	case seattest.Anthropic:
		return anthropic.New(modelID)
	case seattest.Responses:
		return openai.New(modelID)
	case seattest.Gemini:
		return gemini.New(modelID)
	case seattest.Chat:
		return openai.Compatible(modelID, url+"/v1", seattest.Key), nil
	}
	return ollama.New(url, modelID), nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// each runs test on the adapter of every API, each with a server of its own.
func each(t *testing.T, apis []seattest.API, script seattest.Script, test func(*testing.T, seattest.API, seat.Model, *seattest.Server)) {
	for _, api := range apis {
		t.Run(string(api), func(t *testing.T) {
			server := serve(t, script)
			test(t, api, must(construct(api, server.URL)), server)
		})
	}
}

func wantFault(t *testing.T, err error, kind seat.FaultKind) *seat.Fault {
	t.Helper()
	fault, ok := errors.AsType[*seat.Fault](err)
	if !ok || fault.Kind != kind {
		t.Fatalf("got %v, want the fault %q", err, kind)
	}
	return fault
}

// steps are what the model says in converse: parallel calls after some words,
// a call without words or arguments, an answer, and a second answer.
var steps = []seattest.Response{
	{Text: "Let me look.", Calls: []seat.ToolCall{{ID: "c1", Name: "read", Args: `{"path":"a.go"}`}, {ID: "c2", Name: "read", Args: `{"path":"é.go"}`}}},
	{Calls: []seat.ToolCall{{ID: "c3", Name: "read", Args: `{}`}}},
	{Text: `{"says":"<b> & “ü”\n"}`},
	{Text: strings.Repeat("longer than a scanner's line ", 10_000)},
}

func stepwise(req seattest.Request) seattest.Response { return steps[len(req.Messages)/2] }

// converse holds a conversation of all the steps, through JSON as a journal
// does, and returns its last call.
func converse(t *testing.T, model seat.Model) seat.Call {
	t.Helper()
	call := seat.Call{System: "Be brief.", Tools: []seat.Tool{read}, MaxTokens: 64000, Schema: json.RawMessage(`{"type":"object"}`)}
	var journal []seat.Message
	for i, next := range []seat.Message{
		{Text: "Review the plan."},
		{Results: []seat.ToolResult{{ID: "c1", Name: "read", Text: "package a"}, {ID: "c2", Name: "read", Text: "no such file", Failed: true}}},
		{Results: []seat.ToolResult{{ID: "c3", Name: "read"}}, Text: "Answer now."},
		{Text: "And again."},
	} {
		next.Role = seat.User
		call.Messages = nil
		if err := json.Unmarshal(must(json.Marshal(append(journal, next))), &call.Messages); err != nil {
			t.Fatal(err)
		}
		reply, err := model.Generate(t.Context(), call)
		if err != nil {
			t.Fatalf("step %d: %v", i, err)
		}
		want := seat.Message{Role: seat.Assistant, Text: steps[i].Text, Calls: steps[i].Calls}
		if diff := cmp.Diff(want, reply.Message, cmpopts.IgnoreFields(want, "Raw")); diff != "" {
			t.Fatalf("step %d: %s", i, diff)
		}
		journal = append(journal, next, reply.Message)
	}
	return call
}

func TestConversationArrivesWholeWithItsReasoning(t *testing.T) {
	each(t, hosted, stepwise, func(t *testing.T, _ seattest.API, model seat.Model, server *seattest.Server) {
		want := converse(t, model)
		want.Schema = nil
		got := server.Requests()[len(steps)-1]
		if diff := cmp.Diff(want, got.Call, cmpopts.IgnoreFields(seat.Message{}, "Raw")); diff != "" {
			t.Error(diff)
		}
		if got.Replayed != len(steps)-1 {
			t.Errorf("%d messages kept their reasoning, want %d", got.Replayed, len(steps)-1)
		}
	})
}

func TestHistoryOfPlainTextIsAccepted(t *testing.T) {
	each(t, all, always(seattest.Response{Text: "three"}), func(t *testing.T, _ seattest.API, model seat.Model, server *seattest.Server) {
		call := seat.Call{System: "Count.", MaxTokens: 16, Messages: []seat.Message{
			{Role: seat.User, Text: "go"}, {Role: seat.Assistant, Text: "one"}, {Role: seat.User, Text: "two"},
		}}
		reply, err := model.Generate(t.Context(), call)
		if err != nil || reply.Message.Text != "three" || reply.Model != modelID {
			t.Fatalf("got %+v, %v", reply, err)
		}
		if diff := cmp.Diff(call, server.Requests()[0].Call); diff != "" {
			t.Error(diff)
		}
	})
}

func TestUsageIsDisjointAndOutlivesACut(t *testing.T) {
	used := seat.Usage{Input: 1, CacheRead: 20, CacheWrite: 300, Output: 4000}
	want := map[seattest.API]seat.Usage{
		seattest.Anthropic: used, seattest.Responses: used, seattest.Chat: used,
		seattest.Gemini: {Input: 301, CacheRead: 20, Output: 4000},
		seattest.Ollama: {Input: 321, Output: 4000},
	}
	for _, fault := range []seattest.Fault{"", seattest.Cut} {
		each(t, all, always(seattest.Response{Text: "ok", Usage: used, Fault: fault}), func(t *testing.T, api seattest.API, model seat.Model, _ *seattest.Server) {
			reply, err := model.Generate(t.Context(), hello)
			if fault != "" {
				reply.Usage = wantFault(t, err, seat.Cut).Usage
			}
			if reply.Usage != want[api] {
				t.Errorf("got %+v, %v; want %+v", reply.Usage, err, want[api])
			}
		})
	}
}

func TestEveryFaultIsClassifiedAndNeverRetried(t *testing.T) {
	for _, c := range []struct {
		fault seattest.Fault
		kind  seat.FaultKind
		says  string
		apis  []seattest.API
	}{
		{seattest.Unauthorized, seat.Unauthorized, "the key [key] is revoked", hosted},
		{seattest.PaymentRequired, seat.OutOfCredit, "payment is due", all},
		{seattest.OutOfCredit, seat.OutOfCredit, "nothing is left", all},
		{seattest.RateLimited, seat.RateLimited, "too many requests", all},
		{seattest.UnknownModel, seat.UnknownModel, "no such model", all},
		{seattest.Overflow, seat.Overflow, "too many tokens", all},
		{seattest.OverCap, seat.Oversized, "maximum", all},
		{seattest.BadRequest, seat.Rejected, "a bad request", all},
		{seattest.ServerError, seat.Transient, "an outage", all},
		{seattest.ErrorEvent, seat.Transient, "an outage", all},
		{seattest.EmptyBody, seat.Transient, "", all},
		{seattest.EarlyEnd, seat.Transient, "", all},
		{seattest.Disconnect, seat.Transient, "", all},
		{seattest.UnknownStop, seat.Transient, "reason", all},
		{seattest.Cut, seat.Cut, "", all},
		{seattest.Refusal, seat.Refused, "", hosted},
	} {
		t.Run(string(c.fault), func(t *testing.T) {
			script := always(seattest.Response{Text: `{"stance":"accept"}`, Fault: c.fault})
			each(t, c.apis, script, func(t *testing.T, _ seattest.API, model seat.Model, server *seattest.Server) {
				reply, err := model.Generate(t.Context(), hello)
				if fault := wantFault(t, err, c.kind); !strings.Contains(fault.Detail, c.says) {
					t.Errorf("%q lacks %q", fault.Detail, c.says)
				}
				if n := len(server.Requests()); n != 1 || reply.Message.Text != "" {
					t.Errorf("got the text %q from %d requests, want none from one", reply.Message.Text, n)
				}
			})
		})
	}
}

func TestReasoningAloneIsNoReply(t *testing.T) {
	each(t, all, always(seattest.Response{Text: " \n"}), func(t *testing.T, _ seattest.API, model seat.Model, _ *seattest.Server) {
		_, err := model.Generate(t.Context(), hello)
		_ = wantFault(t, err, seat.Transient)
	})
}

func TestRequestedWaitIsPassedOn(t *testing.T) {
	script := always(seattest.Response{Fault: seattest.RateLimited, RetryAfter: 34 * time.Second})
	each(t, hosted, script, func(t *testing.T, _ seattest.API, model seat.Model, _ *seattest.Server) {
		_, err := model.Generate(t.Context(), hello)
		if got := wantFault(t, err, seat.RateLimited).RetryAfter; got != 34*time.Second {
			t.Errorf("got %v, want 34s", got)
		}
	})
}

func TestCancellingIsNoFault(t *testing.T) {
	cancels := make(chan context.CancelFunc, 1)
	script := func(seattest.Request) seattest.Response {
		(<-cancels)()
		return seattest.Response{Text: "so far", Fault: seattest.Silence}
	}
	each(t, all, script, func(t *testing.T, _ seattest.API, model seat.Model, _ *seattest.Server) {
		ctx, cancel := context.WithCancel(t.Context())
		cancels <- cancel
		if _, err := model.Generate(ctx, hello); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the context's error", err)
		}
	})
}
