package seattest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"deliberate/internal/seat"
)

// A Server speaks every [API] at one loopback address.
type Server struct {
	// URL is the base URL for Anthropic, Gemini and Ollama. For Responses and
	// Chat it is followed by /v1.
	URL string

	http    *httptest.Server
	script  Script
	lenient bool

	mu       sync.Mutex
	requests []Request
}

// A dialect is all that differs between the APIs.
type dialect struct {
	api   API
	route string
	// authorized reports whether the request has the key where it belongs.
	authorized func(http.Header) bool
	// parse fills in the transcript, and enforces the rules of this API alone.
	parse func(*http.Request, *transcript) error
	// seals is the number of places in which a reply carries its seal.
	seals int
	// stream returns a reply's events, apart from those that close it.
	stream func(model string, res Response, seal string) (content, closing string)
	// errorEvent reports a failure in the middle of a stream.
	errorEvent string
	// failure returns the status and body for one of the statuses' faults.
	failure func(res Response, message string) (int, any)
}

// NewServer starts a server that answers from script. The caller closes it.
// Reasoning that one server signed is good on any other.
func NewServer(script Script) *Server { return start(&Server{script: script}) }

// NewLenientServer is [NewServer] for other people's clients. It ignores unknown
// fields, and waives this project's rules on tools and reasoning.
func NewLenientServer(script Script) *Server { return start(&Server{script: script, lenient: true}) }

func start(s *Server) *Server {
	mux := http.NewServeMux()
	for _, d := range []dialect{anthropic, responses, chat, gemini, ollama} {
		mux.HandleFunc("POST "+d.route, func(w http.ResponseWriter, r *http.Request) { s.serve(d, w, r) })
	}
	mux.HandleFunc("POST /api/show", ollamaShow)
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL
	return s
}

// Close hangs up on all clients and stops the server.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Env returns the variables that point the adapters at the server.
func (s *Server) Env() map[string]string {
	return map[string]string{
		"ANTHROPIC_BASE_URL": s.URL, "ANTHROPIC_API_KEY": Key, "ANTHROPIC_AUTH_TOKEN": "",
		"OPENAI_BASE_URL": s.URL + "/v1", "OPENAI_API_KEY": Key,
		"GOOGLE_GEMINI_BASE_URL": s.URL, "GEMINI_API_KEY": Key, "GOOGLE_API_KEY": "",
		"OLLAMA_HOST": s.URL,
	}
}

// Requests returns those that have reached the script, in order.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(d dialect, w http.ResponseWriter, r *http.Request) {
	if !d.authorized(r.Header) {
		d.fail(w, Response{Fault: Unauthorized}, "the API key is not valid")
		return
	}
	body, err := io.ReadAll(r.Body)
	t := &transcript{Request: Request{API: d.api, Header: r.Header, Body: body}, seals: map[int]string{}, lenient: s.lenient}
	if err := cmp.Or(err, d.parse(r, t), t.check(d.seals)); err != nil {
		d.fail(w, Response{Fault: BadRequest}, err.Error())
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, t.Request)
	s.mu.Unlock()

	res := withDefaults(s.script(t.Request), t.Request)
	if message, ok := messages[res.Fault]; ok {
		d.fail(w, res, message)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if d.api == Ollama {
		w.Header().Set("Content-Type", "application/x-ndjson")
	}
	content, closing := d.stream(t.Model, res, t.seal(len(t.Messages)))
	switch res.Fault {
	case EmptyBody:
	case ErrorEvent:
		fmt.Fprint(w, content+d.errorEvent)
	case EarlyEnd:
		fmt.Fprint(w, content)
	case Disconnect, Silence:
		fmt.Fprint(w, content)
		http.NewResponseController(w).Flush()
		if res.Fault == Silence {
			<-r.Context().Done()
		}
		panic(http.ErrAbortHandler)
	case "", Cut, Refusal, UnknownStop:
		fmt.Fprint(w, content+closing)
	default:
		d.fail(w, Response{Fault: BadRequest}, fmt.Sprintf("the script names no known fault: %q", res.Fault))
	}
}

func withDefaults(res Response, req Request) Response {
	res.Calls = slices.Clone(res.Calls)
	for i, call := range res.Calls {
		res.Calls[i].ID = cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", len(req.Messages), i))
		res.Calls[i].Args = cmp.Or(call.Args, "{}")
	}
	res.Usage = cmp.Or(res.Usage, seat.Usage{Input: len(req.Body) / 4, Output: 1 + len(res.Text)/4})
	return res
}
