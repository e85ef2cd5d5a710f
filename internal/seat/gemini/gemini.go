// Package gemini adapts the Gemini Developer API to [seat.Model].
//
// The SDK writes to the standard logger when a stream breaks off, and when
// both key variables are set. A program that owns its output silences that
// logger.
package gemini

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"

	"google.golang.org/genai"

	"deliberate/internal/seat"
)

// defaultVersion is not the SDK's v1, which lacks the -latest aliases and some
// preview models.
const defaultVersion = "v1beta"

// A malformed tool call is left out on purpose: another try usually mends it.
var stops = seat.Stops{
	"STOP":                      "",
	"MAX_TOKENS":                seat.Cut,
	"CONTINUATION":              seat.Cut,
	"SAFETY":                    seat.Refused,
	"RECITATION":                seat.Refused,
	"LANGUAGE":                  seat.Refused,
	"BLOCKLIST":                 seat.Refused,
	"PROHIBITED_CONTENT":        seat.Refused,
	"SPII":                      seat.Refused,
	"MODEL_ARMOR":               seat.Refused,
	"ESCALATION":                seat.Refused,
	"PUP_LIMITED_DISABLED":      seat.Unauthorized,
	"MISSING_THOUGHT_SIGNATURE": seat.Rejected,
}

type model struct {
	id, key string
	models  *genai.Models
}

// New returns the model with the given id. The key comes from GOOGLE_API_KEY
// or GEMINI_API_KEY, in the SDK's order, and GOOGLE_GEMINI_BASE_URL may name
// another endpoint.
func New(id string) (seat.Model, error) {
	key, err := seat.Key("GOOGLE_API_KEY", "GEMINI_API_KEY")
	if err != nil {
		return nil, err
	}
	base, err := seat.BaseURL("GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com/")
	if err != nil {
		return nil, err
	}
	client, err := genai.NewClient(context.Background(), &genai.ClientConfig{
		APIKey:     key,
		Backend:    genai.BackendGeminiAPI, // or a variable could select Vertex AI, and its search for credentials
		HTTPClient: seat.HTTPClient(),
		HTTPOptions: genai.HTTPOptions{
			BaseURL:    base,
			APIVersion: cmp.Or(os.Getenv("GOOGLE_GENAI_API_VERSION"), defaultVersion),
		},
	})
	if err != nil {
		return nil, fmt.Errorf("set up the Gemini client: %w", err)
	}
	return &model{id: id, key: key, models: client.Models}, nil
}

func (m *model) Generate(ctx context.Context, call seat.Call) (seat.Reply, error) {
	reply, err := m.stream(ctx, call)
	return seat.Conclude(ctx, reply, err, m.key)
}

func (m *model) stream(ctx context.Context, call seat.Call) (reply seat.Reply, err error) {
	history, err := contents(call.Messages)
	if err != nil {
		return reply, &seat.Fault{Kind: seat.Rejected, Detail: "replay a saved message: " + err.Error()}
	}
	var (
		parts               []*genai.Part
		reason, explanation string
	)
	for chunk, err := range m.models.GenerateContentStream(ctx, m.id, history, config(m.id, call)) {
		if err != nil {
			return reply, streamFault(err)
		}
		reply.Model = cmp.Or(chunk.ModelVersion, reply.Model)
		if u := chunk.UsageMetadata; u != nil {
			reply.Usage = seat.SplitUsage(u.PromptTokenCount, u.CachedContentTokenCount, 0, u.CandidatesTokenCount+u.ThoughtsTokenCount)
		}
		if f := chunk.PromptFeedback; f != nil && f.BlockReason != "" {
			return reply, &seat.Fault{Kind: seat.Refused, Detail: "the prompt was blocked: " + string(f.BlockReason)}
		}
		for _, candidate := range chunk.Candidates {
			reason = cmp.Or(string(candidate.FinishReason), reason)
			explanation = cmp.Or(candidate.FinishMessage, explanation)
			if candidate.Content != nil {
				parts = append(parts, candidate.Content.Parts...)
			}
		}
	}
	if err := stops.Check(reason, explanation); err != nil {
		return reply, err
	}
	reply.Message, err = message(parts)
	return reply, err
}

// streamFault classifies err if it stands for an error event.
func streamFault(err error) error {
	if event, ok := errors.AsType[genai.APIError](err); ok {
		body, _ := json.Marshal(event) // it was decoded from JSON
		return seat.Classify(http.StatusOK, nil, body)
	}
	return err
}
