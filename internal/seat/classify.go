package seat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Statuses alone mislead: a 429 can mean that the money ran out, and a 400 can
// mean nearly anything. These patterns find what the body says. The words
// "exceeded your current quota" are not among them, because Gemini also uses
// them for a limit per minute.
var (
	saysOutOfCredit = regexp.MustCompile(`(?i)insufficient_quota|credit.balance|billing_error|spend_limit|usage_limit_exceeded|` +
		`specified (workspace )?API usage limits|credits are depleted|"quotaId":\s*"[^"]*(PerDay|Daily)|\blimit: 0(\s|[,"\\]|$)`)
	saysOverflow = regexp.MustCompile(`(?i)prompt is too long|context_length_exceeded|maximum context length|` +
		`exceeds? (the )?(available )?context (window|size|length|limit)|input token count.*exceeds the maximum|` +
		`maximum prompt length|reduce the length of the messages|input is too long|longer than the model'?s context`)
	// MaxTokens counts against a model's cap on output, at some providers also
	// against its context, and at some against the account's tokens per minute.
	saysOversized = regexp.MustCompile(`(?i)max_?(output_?|completion_|new_)?tokens.{0,120}(too large|less than|at most|maximum|exceed|range|limited|\[1, ?\d)|` +
		`\d in the (completion|output)\)|requested \d+ output tokens|request too large .{0,200}tokens per min`)
	saysRateLimited  = regexp.MustCompile(`rate_limit_e(rror|xceeded)|RESOURCE_EXHAUSTED|"code":\s*429\b`)
	saysUnauthorized = regexp.MustCompile(`API_KEY_INVALID|invalid_api_key`)
	saysUnknownModel = regexp.MustCompile(`model_not_found|not a valid model ID`)
	saysRefused      = regexp.MustCompile(`"(invalid_prompt|content_filter|[a-z]+_policy(_violation)?)"`)

	retryDelay = regexp.MustCompile(`(?:"retryDelay":\s*"|try again in )((?:[\d.]+(?:ms|[hms]))+)`)
)

// Classify reads a provider's report of a failure. For an error event inside a
// stream, status is 200, header is nil and body is the event's data.
func Classify(status int, header http.Header, body []byte) *Fault {
	detail := fmt.Sprintf("HTTP %d", status)
	if status == http.StatusOK {
		detail = "error in the stream"
	}
	if to := header.Get("Location"); to != "" {
		detail += " redirects to " + to
	}
	return &Fault{Kind: kindOf(status, body), Detail: join(detail, words(body)), RetryAfter: retryAfter(header, body)}
}

func kindOf(status int, body []byte) FaultKind {
	switch {
	case status == http.StatusPaymentRequired || saysOutOfCredit.Match(body):
		return OutOfCredit
	case saysOversized.Match(body):
		return Oversized
	case status == http.StatusTooManyRequests || saysRateLimited.Match(body):
		return RateLimited
	case status == http.StatusRequestEntityTooLarge || saysOverflow.Match(body):
		return Overflow
	case status == http.StatusNotFound || saysUnknownModel.Match(body):
		return UnknownModel
	case saysRefused.Match(body):
		return Refused
	case status == http.StatusUnauthorized || status == http.StatusForbidden || saysUnauthorized.Match(body):
		return Unauthorized
	case status == http.StatusOK || status == http.StatusRequestTimeout || status == http.StatusConflict ||
		status >= http.StatusInternalServerError:
		return Transient
	}
	return Rejected
}

// words returns the message in an error's body, on one line. A body in no
// known shape is its own message.
func words(body []byte) string {
	var report struct {
		Error   json.RawMessage
		Message string
	}
	// Gemini's compatible endpoint wraps its report in an array.
	if json.Unmarshal(bytes.Trim(body, "[] \r\n"), &report) == nil && report.Error != nil {
		return words(report.Error)
	}
	text := string(body)
	_ = json.Unmarshal(body, &text) // unquotes a bare string, and leaves all else
	return strings.Join(strings.Fields(cmp.Or(report.Message, text)), " ")
}

// retryAfter returns the most exact wait that the response asks for, or zero.
func retryAfter(header http.Header, body []byte) time.Duration {
	waits := []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"}
	if m := retryDelay.FindSubmatch(body); m != nil {
		waits = append(waits, string(m[1]))
	}
	for _, wait := range waits {
		if d, err := time.ParseDuration(wait); err == nil {
			return max(d, 0)
		}
	}
	until, err := http.ParseTime(header.Get("Retry-After"))
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date")) // the server's clock may differ from ours
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0)
}

// join links the parts that are not empty with colons.
func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
}
