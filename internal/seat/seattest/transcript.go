package seattest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/seat"
)

// A transcript is a request while it is being parsed and checked.
type transcript struct {
	Request
	// seals holds, by the index of a message, all its reasoning run together.
	seals   map[int]string
	lenient bool
}

// seal returns what stands for the reasoning of message i, and for each
// signature on it. Like Anthropic's signatures it is bound to all that came
// before, so the server needs no memory to notice an edited history.
func (t *transcript) seal(i int) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(encode([]any{t.Model, t.System, t.Tools, t.Messages[:i]}))))
}

// from returns the last message, after starting a new one if the role changes.
func (t *transcript) from(role seat.Role) *seat.Message {
	if len(t.Messages) == 0 || t.Last().Role != role {
		t.Messages = append(t.Messages, seat.Message{Role: role})
	}
	return &t.Messages[len(t.Messages)-1]
}

func (t *transcript) addText(role seat.Role, text string) { t.from(role).Text += text }

func (t *transcript) addReasoning(pieces ...string) {
	t.from(seat.Assistant)
	t.seals[len(t.Messages)-1] += strings.Join(pieces, "")
}

func (t *transcript) addCall(id, name, args string) {
	msg := t.from(seat.Assistant)
	msg.Calls = append(msg.Calls, seat.ToolCall{ID: id, Name: name, Args: args})
}

// addResult requires that result answers the next call that is open, or if
// lenient any call of that message.
func (t *transcript) addResult(result seat.ToolResult) error {
	msg := t.from(seat.User)
	if msg.Text != "" {
		return errors.New("a tool result follows text")
	}
	n := len(t.Messages)
	if n < 2 || len(msg.Results) >= len(t.Messages[n-2].Calls) {
		return errors.New("a tool result answers no call")
	}
	calls := t.Messages[n-2].Calls
	call := calls[len(msg.Results)]
	if i := slices.IndexFunc(calls, func(c seat.ToolCall) bool { return c.ID == result.ID }); i >= 0 && t.lenient {
		call = calls[i]
	}
	if result.ID != call.ID || result.Name != "" && result.Name != call.Name {
		return fmt.Errorf("a tool result does not match call %s", call.ID)
	}
	result.Name = call.Name
	msg.Results = append(msg.Results, result)
	return nil
}

// check enforces the rules that all the APIs share. A model's message may come
// without reasoning only if it calls no tool.
func (t *transcript) check(seals int) error {
	switch {
	case t.Model == "":
		return errors.New("no model is named")
	case len(t.Messages) == 0 || t.Messages[0].Role != seat.User || t.Last().Role != seat.User:
		return errors.New("the first and last messages must be the user's")
	}
	for _, tool := range t.Tools {
		if tool.Name == "" || !strings.HasPrefix(string(tool.Schema), "{") {
			return errors.New("a tool needs a name and a schema")
		}
	}
	for i, msg := range t.Messages {
		switch {
		case msg.Role == seat.User:
		case msg.Role != seat.Assistant:
			return fmt.Errorf("message %d has the unknown role %q", i, msg.Role)
		case len(t.Messages[i+1].Results) != len(msg.Calls):
			return fmt.Errorf("a call in message %d has no result", i)
		case t.lenient, t.seals[i] == "" && len(msg.Calls) == 0:
		case t.seals[i] != strings.Repeat(t.seal(i), seals):
			return fmt.Errorf("the reasoning of message %d is missing or changed, or what came before it is", i)
		default:
			t.Replayed++
		}
	}
	return nil
}
