// Package anthropic adapts Anthropic's Messages API to [seat.Model].
package anthropic

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"deliberate/internal/seat"
)

var stops = seat.Stops{
	"end_turn":                      "",
	"tool_use":                      "",
	"max_tokens":                    seat.Cut,
	"model_context_window_exceeded": seat.Overflow,
	"refusal":                       seat.Refused,
}

type model struct {
	id, key  string
	messages sdk.MessageService
}

// New returns the model with the given id. The key comes from
// ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN, and ANTHROPIC_BASE_URL may name
// another endpoint.
func New(id string) (seat.Model, error) {
	key, err := seat.Key("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
	if err != nil {
		return nil, err
	}
	base, err := seat.BaseURL("ANTHROPIC_BASE_URL", "https://api.anthropic.com/")
	if err != nil {
		return nil, err
	}
	// The SDK sends either kind as a bearer token. Given one, it looks for no
	// profile on disk.
	client := sdk.NewClient(
		option.WithBaseURL(base),
		option.WithAPIKey(key),
		option.WithHTTPClient(seat.HTTPClient()),
		option.WithMaxRetries(0),
	)
	return &model{id: id, key: key, messages: client.Messages}, nil
}

func (m *model) Generate(ctx context.Context, call seat.Call) (seat.Reply, error) {
	reply, err := m.stream(ctx, call)
	return seat.Conclude(ctx, reply, err, m.key)
}

func (m *model) stream(ctx context.Context, call seat.Call) (seat.Reply, error) {
	stream := m.messages.NewStreaming(ctx, request(m.id, call))
	defer stream.Close()

	var (
		msg    sdk.Message
		reason string
		err    error
	)
	for reason == "" && err == nil && stream.Next() {
		event := stream.Current()
		err = msg.Accumulate(event)
		if event.Type == "message_stop" {
			reason = string(msg.StopReason)
		}
	}
	reply := seat.Reply{Model: msg.Model, Usage: seat.Usage{
		Input:      int(msg.Usage.InputTokens),
		CacheRead:  int(msg.Usage.CacheReadInputTokens),
		CacheWrite: int(msg.Usage.CacheCreationInputTokens),
		Output:     int(msg.Usage.OutputTokens),
	}}
	if event, ok := errors.AsType[*sdk.Error](stream.Err()); ok {
		return reply, seat.Classify(http.StatusOK, nil, []byte(event.RawJSON()))
	}
	if err := errors.Join(err, stream.Err()); err != nil {
		return reply, err
	}
	if err := stops.Check(reason, msg.StopDetails.Explanation); err != nil {
		return reply, err
	}
	reply.Message, err = message(msg.Content)
	return reply, err
}

// message keeps every block as it came, except for blank text, which the API
// may write but does not take back.
func message(content []sdk.ContentBlockUnion) (msg seat.Message, err error) {
	var blocks []json.RawMessage
	for _, block := range content {
		switch block.Type {
		case "text":
			if strings.TrimSpace(block.Text) == "" {
				continue
			}
			msg.Text += block.Text
		case "tool_use":
			msg.Calls = append(msg.Calls, seat.ToolCall{ID: block.ID, Name: block.Name, Args: string(block.Input)})
		}
		blocks = append(blocks, json.RawMessage(block.RawJSON()))
	}
	msg.Raw, err = json.Marshal(map[string]any{"role": "assistant", "content": blocks})
	return msg, err
}
