package seat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
)

const (
	maxStream    = 128 << 20 // bytes read of a reply: 2 kB of framing for each of 64,000 tokens
	maxErrorBody = 1 << 20   // bytes read of a response that reports a failure
	maxDetail    = 1000      // bytes kept of the provider's words
	minKey       = 4         // a shorter key is a placeholder, and hiding it would garble words
)

// Key returns the value of the first of the variables that is set. Its error
// names them all.
func Key(variables ...string) (string, error) {
	for _, name := range variables {
		if key := strings.TrimSpace(os.Getenv(name)); key != "" {
			return key, nil
		}
	}
	return "", fmt.Errorf("no API key: set %s", strings.Join(variables, " or "))
}

// BaseURL returns the endpoint that variable names, or else fallback.
func BaseURL(variable, fallback string) (string, error) {
	base := cmp.Or(strings.TrimSpace(os.Getenv(variable)), fallback)
	if err := CheckURL(base); err != nil {
		return "", fmt.Errorf("read %s: %w", variable, err)
	}
	return base, nil
}

// CheckURL refuses a base URL that no retry could reach. Its error leaves the
// URL out, as that may hold a password.
func CheckURL(base string) error {
	if u, err := url.Parse(base); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("a base URL has the form https://HOST/PATH or http://HOST:PORT/PATH")
	}
	return nil
}

// HTTPClient returns the client that an adapter hands to its SDK. A status
// other than 2xx comes back as an error that wraps a [*Fault], so that all
// providers are judged alike, on headers and bodies that some SDKs discard.
// Redirects are faults too: code and keys go only where the user sent them.
func HTTPClient() *http.Client { return &http.Client{Transport: faultTransport{}} }

type faultTransport struct{}

func (faultTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	res, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if res.StatusCode < http.StatusMultipleChoices {
		res.Body = http.MaxBytesReader(nil, res.Body, maxStream)
		return res, nil
	}
	defer res.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(res.Body, maxErrorBody)) // the status stands without it
	return nil, Classify(res.StatusCode, res.Header, body)
}

// Stops lists the stop reasons that a provider documents. A good one maps to
// the empty kind.
type Stops map[string]FaultKind

// Check returns nil for a good reason, and otherwise a [*Fault] that includes
// the provider's explanation, if any. An unlisted reason is [Transient], and so
// is the lack of one.
func (s Stops) Check(reason, explanation string) error {
	kind, listed := s[reason]
	switch {
	case reason == "":
		return &Fault{Kind: Transient, Detail: "the stream ended before the reply did"}
	case listed && kind == "":
		return nil
	}
	return &Fault{Kind: cmp.Or(kind, Transient), Detail: join("stop reason "+reason, explanation)}
}

// Conclude turns what an adapter has read, and the error that ended the
// reading, into the result that [Model.Generate] promises. A fault carries the
// partial reply's usage and is rid of the key.
func Conclude(ctx context.Context, reply Reply, err error, key string) (Reply, error) {
	if err == nil {
		if strings.TrimSpace(reply.Message.Text) != "" || len(reply.Message.Calls) > 0 {
			reply.Message.Role = Assistant
			return reply, nil
		}
		err = errors.New("the reply has neither text nor tool calls")
	}
	if ctx.Err() != nil {
		return Reply{}, ctx.Err()
	}
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		fault = &Fault{Kind: Transient, Detail: err.Error()}
	}
	fault.Usage = reply.Usage
	if len(key) >= minKey {
		fault.Detail = strings.ReplaceAll(fault.Detail, key, "[key]")
	}
	if len(fault.Detail) > maxDetail { // only now, or the cut could leave half a key
		fault.Detail = strings.ToValidUTF8(fault.Detail[:maxDetail], "") + "…"
	}
	return Reply{}, fault
}

// SplitUsage converts counts whose prompt includes the cached tokens.
func SplitUsage[N int32 | int64](prompt, cacheRead, cacheWrite, output N) Usage {
	return Usage{
		Input:      int(max(prompt-cacheRead-cacheWrite, 0)),
		CacheRead:  int(cacheRead),
		CacheWrite: int(cacheWrite),
		Output:     int(output),
	}
}
