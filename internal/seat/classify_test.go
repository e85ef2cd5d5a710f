package seat

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestBodyOutranksStatus(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   FaultKind
	}{
		{400, `{"error":{"message":"Your credit balance is too low"}}`, OutOfCredit},
		{400, `{"error":{"message":"You have reached your specified API usage limits"}}`, OutOfCredit},
		{429, `{"error":{"type":"insufficient_quota","code":null}}`, OutOfCredit},
		{429, `{"error":{"code":"project_spend_limit_exceeded"}}`, OutOfCredit},
		{429, `{"error":{"message":"Quota exceeded, limit: 0, model: m"}}`, OutOfCredit},
		{429, `{"error":{"message":"You exceeded your current quota, limit: 0.5"}}`, RateLimited},
		{200, `{"code":"insufficient_quota"}`, OutOfCredit},
		{200, `{"error":{"type":"rate_limit_error"}}`, RateLimited},
		{200, `{"code":"context_length_exceeded"}`, Overflow},
		{200, `{"code":"bio_policy"}`, Refused},
		{500, `{"error":{"message":"the request exceeds the available context size"}}`, Overflow},
		{403, `{"error":{"code":"model_not_found"}}`, UnknownModel},
		{400, `{"error":{"message":"max_tokens is too large: 32000. This model supports at most 4096 completion tokens"}}`, Oversized},
		{400, `{"error":{"message":"max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens"}}`, Oversized},
		{400, `{"error":{"message":"Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"}}`, Oversized},
		{400, `{"error":{"message":"Range of max_tokens should be [1, 8192]"}}`, Oversized},
		{400, `{"message":"maximum context length is 16384 tokens. However, you requested 32568 tokens (568 in the messages, 32000 in the completion)"}`, Oversized},
		{413, `{"error":{"message":"Request too large for model m on tokens per minute (TPM): Limit 8000, Requested 32979","code":"rate_limit_exceeded"}}`, Oversized},
		{400, `{"error":{"message":"'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."}}`, Rejected},
		{402, `{"error":{"message":"This needs more credits, or fewer max_tokens: at most 900"}}`, OutOfCredit},
		{400, `{"error":"This model's maximum prompt length is 131072 but the request contains 537812 tokens."}`, Overflow},
		{400, `{"error":{"message":"Please reduce the length of the messages or completion."}}`, Overflow},
		{403, ``, Unauthorized},
		{413, ``, Overflow},
		{408, ``, Transient},
		{529, ``, Transient},
		{422, ``, Rejected},
	} {
		if got := Classify(c.status, nil, []byte(c.body)).Kind; got != c.want {
			t.Errorf("%d %s: got %q, want %q", c.status, c.body, got, c.want)
		}
	}
}

func TestDetailHasTheProvidersWordsInAnyShape(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":{"message":"no"}}`:   "HTTP 502: no",
		`[{"error":{"message":"no"}}]`: "HTTP 502: no",
		`{"error":"no"}`:               "HTTP 502: no",
		`{"message":"no"}`:             "HTTP 502: no",
		`{"detail":"no"}`:              `HTTP 502: {"detail":"no"}`,
		"<p>Bad\n  gateway</p>\n":      "HTTP 502: <p>Bad gateway</p>",
		"":                             "HTTP 502",
	} {
		if got := Classify(502, nil, []byte(body)).Detail; got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestRetryAfterInEveryForm(t *testing.T) {
	const noon = "Sat, 02 Jan 2027 12:00:00 GMT"
	for _, c := range []struct {
		header http.Header
		body   string
		want   time.Duration
	}{
		{http.Header{"Retry-After": {"2"}}, "", 2 * time.Second},
		{http.Header{"Retry-After": {"2"}, "Retry-After-Ms": {"1500"}}, "", 1500 * time.Millisecond},
		{http.Header{"Retry-After": {"Sat, 02 Jan 2027 12:01:00 GMT"}, "Date": {noon}}, "", time.Minute},
		{http.Header{"Retry-After": {"Sat, 02 Jan 2027 11:00:00 GMT"}, "Date": {noon}}, "", 0},
		{http.Header{"Retry-After": {"-1"}}, "", 0},
		{http.Header{"Retry-After": {"soon"}}, "", 0},
		{nil, `{"message": "Please try again in 1m4.5s."}`, 64500 * time.Millisecond},
		{nil, `{"retryDelay": "34.07s"}`, 34070 * time.Millisecond},
	} {
		if got := Classify(429, c.header, []byte(c.body)).RetryAfter; got != c.want {
			t.Errorf("%v %s: got %v, want %v", c.header, c.body, got, c.want)
		}
	}
}

func TestLongDetailIsCutWithoutLeavingPartOfTheKey(t *testing.T) {
	const key = "sk-secret-key"
	for pad := range len(key) {
		_, err := Conclude(t.Context(), Reply{}, errors.New(strings.Repeat(" ", pad)+strings.Repeat("é"+key, maxDetail)), key)
		if got := err.Error(); strings.Contains(got, "sk") || len(got) > 2*maxDetail || !utf8.ValidString(got) {
			t.Fatalf("got %q", got)
		}
	}
}
