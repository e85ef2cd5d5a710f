// Package openai adapts two APIs to [seat.Model]: Responses, for OpenAI's own
// models, and Chat Completions, for the many servers that imitate it.
package openai

import (
	"crypto/rand"
	"errors"
	"net/http"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"deliberate/internal/seat"
)

// New returns OpenAI's model with the given id. The key comes from
// OPENAI_API_KEY; OPENAI_BASE_URL, OPENAI_ORG_ID and OPENAI_PROJECT_ID apply.
func New(id string) (seat.Model, error) {
	key, err := seat.Key("OPENAI_API_KEY")
	if err != nil {
		return nil, err
	}
	base, err := seat.BaseURL("OPENAI_BASE_URL", "https://api.openai.com/v1/")
	if err != nil {
		return nil, err
	}
	client := sdk.NewClient(options(base, key)...)
	return &responsesModel{id: id, key: key, service: client.Responses}, nil
}

// Compatible returns a model behind a Chat Completions endpoint, such as
// http://localhost:8080/v1. With an empty key it sends none. Nothing from the
// OPENAI_ variables reaches the endpoint.
func Compatible(id, baseURL, key string) seat.Model { return compatible(id, baseURL, key) }

// OpenCode is [Compatible] for OpenCode's gateway, which wants every request to
// name the session that it belongs to.
func OpenCode(id, baseURL, key string) seat.Model {
	return compatible(id, baseURL, key, option.WithHeader("x-opencode-session", rand.Text()))
}

func compatible(id, baseURL, key string, more ...option.RequestOption) seat.Model {
	key = strings.TrimSpace(key)
	// Unlike the SDK's client, a bare service does not read the environment.
	service := sdk.NewChatCompletionService(append(options(baseURL, key), more...)...)
	return &chatModel{id: id, base: baseURL, key: key, service: service}
}

func options(baseURL, key string) []option.RequestOption {
	return []option.RequestOption{
		option.WithBaseURL(baseURL),
		option.WithAPIKey(key),
		option.WithHTTPClient(seat.HTTPClient()),
		option.WithMaxRetries(0),
	}
}

// effort returns a level as both APIs spell it. Which levels a model has is for
// its provider to say.
func effort(level seat.Thinking) sdk.ReasoningEffort {
	if level == seat.Off {
		return sdk.ReasoningEffortNone
	}
	return sdk.ReasoningEffort(level)
}

// streamFault classifies err if it stands for an error event.
func streamFault(err error) error {
	if failure, ok := errors.AsType[*ssestream.StreamError](err); ok {
		return seat.Classify(http.StatusOK, nil, failure.Event.Data)
	}
	return err
}

// output words a tool's result. Neither API has a flag for failure.
func output(result seat.ToolResult) string {
	if result.Failed {
		return "error: " + result.Text
	}
	return result.Text
}
