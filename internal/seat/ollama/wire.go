package ollama

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"deliberate/internal/seat"
)

// maxErrorBytes caps how much of a failed response is quoted.
const maxErrorBytes = 4096

// post sends request as JSON, and hands each JSON value of the response to
// read until that reports the last. A stream that ends sooner is a fault.
func (m *Model) post(ctx context.Context, path string, request any, read func(line []byte) (last bool, err error)) error {
	body, err := json.Marshal(request)
	if err != nil {
		return &seat.Fault{Kind: seat.Rejected, Detail: err.Error()}
	}
	stream, err := m.send(ctx, path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer stream.Close()
	for lines, last := json.NewDecoder(stream), false; !last; {
		var line json.RawMessage
		if err = lines.Decode(&line); err == nil {
			if words := gjson.GetBytes(line, "error"); words.Exists() {
				return m.fault(http.StatusOK, words.String())
			}
			last, err = read(line)
		}
		if errors.Is(err, io.EOF) {
			return broken(ctx, "the stream ended before the reply did")
		} else if err != nil {
			return broken(ctx, "read the reply: "+err.Error())
		}
	}
	return nil
}

// send posts body and returns the body of a successful response.
func (m *Model) send(ctx context.Context, path string, body io.Reader) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.base+path, body)
	if err != nil {
		return nil, &seat.Fault{Kind: seat.Rejected, Detail: "check OLLAMA_HOST: " + err.Error()}
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, broken(ctx, err.Error()+"; is `ollama serve` running?")
	}
	if resp.StatusCode < http.StatusMultipleChoices {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // the status alone will do
	words := cmp.Or(gjson.GetBytes(text, "error").String(), strings.TrimSpace(string(text)))
	fault := m.fault(resp.StatusCode, resp.Status+": "+words)
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
		fault.RetryAfter = time.Duration(seconds) * time.Second
	}
	return nil, fault
}

// broken reports a failed exchange, unless the context is what ended it.
func broken(ctx context.Context, detail string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return &seat.Fault{Kind: seat.Transient, Detail: detail}
}

// fault classifies the server's words. Their status is 200 in mid-stream.
func (m *Model) fault(status int, words string) *seat.Fault {
	f := &seat.Fault{Kind: seat.Rejected, Detail: words}
	switch {
	case strings.Contains(words, "the context length"), strings.Contains(words, "exceeds the available context"):
		f.Kind = seat.Overflow
	case strings.Contains(words, "requires more system memory"): // a 500 that waiting does not mend
		f.Detail += "; close other programs or choose a smaller model"
	case status == http.StatusNotFound:
		f.Kind = seat.UnknownModel
		f.Detail += fmt.Sprintf("; get it with `ollama pull %s`", m.id)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		f.Kind = seat.Unauthorized
	case status == http.StatusPaymentRequired:
		f.Kind = seat.OutOfCredit
	case status == http.StatusTooManyRequests:
		f.Kind = seat.RateLimited
	case status == http.StatusOK, status == http.StatusRequestTimeout, status >= http.StatusInternalServerError:
		f.Kind = seat.Transient
	}
	return f
}
