// Package seattest simulates the model providers on a loopback server.
//
// One [Script] answers in all their APIs. Before the script sees a request, the
// server holds it to the provider's documented rules, and to this project's
// where those are stricter: always stream, set no sampling parameter, force no
// tool, return all reasoning. The rules come from documentation and SDK source,
// not from recorded traffic. No SDK is imported, so none checks itself.
package seattest

import (
	"encoding/json"
	"net/http"
	"time"

	"deliberate/internal/seat"
)

// Key is the only API key that the server takes. [Chat] also serves requests
// with none, and [Ollama] asks for none.
const Key = "seattest-dummy-key"

// An API is one provider's protocol.
type API string

// The APIs that the server speaks.
const (
	Anthropic API = "anthropic"
	Responses API = "responses"
	Chat      API = "chat"
	Gemini    API = "gemini"
	Ollama    API = "ollama"
)

// A Script plays the model. Concurrent requests call it concurrently.
type Script func(Request) Response

// A Request is a request that broke no rule, in the terms of no provider.
type Request struct {
	API   API
	Model string
	// Call has no Raw messages, and a Schema only in [Ollama].
	seat.Call
	// Replayed counts the model's messages that came with their reasoning.
	Replayed int
	Header   http.Header
	Body     json.RawMessage
}

// Last returns the message that is to be answered.
func (r Request) Last() seat.Message { return r.Messages[len(r.Messages)-1] }

// A Response is what the model says, or how the call fails. The server adds
// signed reasoning.
type Response struct {
	Text string
	// Calls are given ids where they lack them. Their Args are JSON objects.
	Calls []seat.ToolCall
	// Usage, if zero, is a token for every four bytes. An API with no count
	// for cache reads or writes reports them as input.
	Usage seat.Usage
	Fault Fault
	// RetryAfter goes with a failing status.
	RetryAfter time.Duration
}

// A Fault is a way to fail, which each API acts out as its provider does.
type Fault string

// These faults are statuses. Where a provider uses one status for two of them,
// only the body tells them apart.
const (
	Unauthorized    Fault = "unauthorized" // its message quotes [Key]
	PaymentRequired Fault = "payment-required"
	OutOfCredit     Fault = "out-of-credit"
	RateLimited     Fault = "rate-limited"
	UnknownModel    Fault = "unknown-model"
	Overflow        Fault = "overflow"
	OverCap         Fault = "over-cap" // of output tokens
	BadRequest      Fault = "bad-request"
	ServerError     Fault = "server-error"
)

// These faults follow a status of 200. All but the first come after the
// response's Text and Calls, so that they look as much like success as they can.
const (
	EmptyBody   Fault = "empty-body"
	ErrorEvent  Fault = "error-event"
	EarlyEnd    Fault = "early-end" // the body ends properly, without its closing event
	Disconnect  Fault = "disconnect"
	Silence     Fault = "silence" // until the client hangs up
	Cut         Fault = "cut"
	Refusal     Fault = "refusal" // [Ollama] has none, and gives UnknownStop
	UnknownStop Fault = "unknown-stop"
)
