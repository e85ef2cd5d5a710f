package openai

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"deliberate/internal/seat"
)

var responseStops = seat.Stops{
	"completed":         "",
	"max_output_tokens": seat.Cut,
	"content_filter":    seat.Refused,
}

var (
	// Explicit cache breakpoints came with GPT-5.6. Older models reject them.
	takesBreakpoints = regexp.MustCompile(`^gpt-(5\.([6-9]|\d\d)|[6-9]|\d\d)(\D|$)`)
	// A model that does not reason may reject a request for its reasoning.
	neverReasons = regexp.MustCompile(`^(ft:)?gpt-[34]|chat`)
)

type responsesModel struct {
	id, key string
	service responses.ResponseService
}

func (m *responsesModel) Generate(ctx context.Context, call seat.Call) (seat.Reply, error) {
	reply, err := m.stream(ctx, call)
	return seat.Conclude(ctx, reply, err, m.key)
}

func (m *responsesModel) stream(ctx context.Context, call seat.Call) (seat.Reply, error) {
	params, err := m.request(call)
	if err != nil {
		return seat.Reply{}, err
	}
	stream := m.service.NewStreaming(ctx, params)
	defer stream.Close()

	var items []responses.ResponseOutputItemUnion
	for stream.Next() {
		switch event := stream.Current(); event.Type {
		case "response.output_item.done": // only here is encrypted reasoning sure to be whole
			items = append(items, event.Item)
		case "response.completed", "response.incomplete", "response.failed":
			return responseReply(event.Response, items)
		case "error":
			return seat.Reply{}, seat.Classify(http.StatusOK, nil, []byte(event.RawJSON()))
		}
	}
	return seat.Reply{}, cmp.Or(streamFault(stream.Err()), responseStops.Check("", ""))
}

func (m *responsesModel) request(call seat.Call) (responses.ResponseNewParams, error) {
	params := responses.ResponseNewParams{
		Model:           m.id,
		MaxOutputTokens: sdk.Int(int64(call.MaxTokens)),
		Store:           sdk.Bool(false),
		PromptCacheKey:  sdk.String(fmt.Sprintf("%.16x", sha256.Sum256([]byte(call.System)))),
	}
	if !neverReasons.MatchString(m.id) {
		params.Reasoning.Effort = effort(call.Thinking)
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	for _, tool := range call.Tools {
		function := responses.FunctionToolParam{
			Name:        tool.Name,
			Description: sdk.String(tool.Description),
			Strict:      sdk.Bool(false), // if omitted, the API tries strict
		}
		function.SetExtraFields(map[string]any{"parameters": tool.Schema}) // a map would lose the order of properties
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &function})
	}

	var input responses.ResponseInputParam
	if call.System != "" {
		// The API sets the moving breakpoint by itself.
		text := responses.ResponseInputTextParam{Text: call.System}
		if takesBreakpoints.MatchString(m.id) {
			text.PromptCacheBreakpoint = responses.NewResponseInputTextPromptCacheBreakpointParam()
		}
		content := responses.ResponseInputMessageContentListParam{{OfInputText: &text}}
		input = append(input, responses.ResponseInputItemParamOfMessage(content, responses.EasyInputMessageRoleDeveloper))
	}
	for _, msg := range call.Messages {
		items, err := inputItems(msg)
		if err != nil {
			return params, &seat.Fault{Kind: seat.Rejected, Detail: "replay a saved message: " + err.Error()}
		}
		input = append(input, items...)
	}
	params.Input.OfInputItemList = input
	return params, nil
}

func inputItems(msg seat.Message) (items responses.ResponseInputParam, err error) {
	if msg.Raw != nil {
		var saved []json.RawMessage
		err = json.Unmarshal(msg.Raw, &saved)
		for _, item := range saved {
			items = append(items, param.Override[responses.ResponseInputItemUnionParam](item))
		}
		return items, err
	}
	for _, result := range msg.Results {
		item := responses.ResponseInputItemFunctionCallOutputParam{CallID: sdk.String(result.ID)}
		item.Output.OfString = sdk.String(output(result))
		items = append(items, responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &item})
	}
	if msg.Text != "" {
		items = append(items, responses.ResponseInputItemParamOfMessage(msg.Text, responses.EasyInputMessageRole(msg.Role)))
	}
	return items, nil
}

func responseReply(res responses.Response, items []responses.ResponseOutputItemUnion) (reply seat.Reply, err error) {
	cache := res.Usage.InputTokensDetails
	reply.Model = res.Model
	reply.Usage = seat.SplitUsage(res.Usage.InputTokens, cache.CachedTokens, cache.CacheWriteTokens, res.Usage.OutputTokens)
	if res.Status == responses.ResponseStatusFailed {
		return reply, seat.Classify(http.StatusOK, nil, []byte(res.Error.RawJSON()))
	}
	if err := responseStops.Check(cmp.Or(res.IncompleteDetails.Reason, string(res.Status)), ""); err != nil {
		return reply, err
	}

	var (
		saved              []json.RawMessage
		answer, commentary string
	)
	for _, item := range items {
		saved = append(saved, json.RawMessage(item.RawJSON()))
		switch item.Type {
		case "function_call":
			call := item.AsFunctionCall()
			reply.Message.Calls = append(reply.Message.Calls, seat.ToolCall{ID: call.CallID, Name: call.Name, Args: call.Arguments})
		case "message":
			for _, part := range item.Content {
				switch {
				case part.Type == "refusal":
					return reply, &seat.Fault{Kind: seat.Refused, Detail: part.Refusal}
				case item.Phase == "commentary":
					commentary += part.Text
				default:
					answer += part.Text
				}
			}
		}
	}
	reply.Message.Text = cmp.Or(answer, commentary)
	reply.Message.Raw, err = json.Marshal(saved)
	return reply, err
}
