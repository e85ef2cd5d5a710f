package anthropic

import (
	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"deliberate/internal/seat"
)

// request leaves sampling to the model's defaults, since no one
// setting is accepted by every generation.
func request(id string, call seat.Call) sdk.MessageNewParams {
	params := sdk.MessageNewParams{Model: id, MaxTokens: int64(call.MaxTokens)}
	think(&params, call)
	if call.System != "" {
		params.System = []sdk.TextBlockParam{{Text: call.System, CacheControl: sdk.NewCacheControlEphemeralParam()}}
	}
	for _, tool := range call.Tools {
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name:        tool.Name,
			Description: sdk.String(tool.Description),
			InputSchema: param.Override[sdk.ToolInputSchemaParam](tool.Schema),
		}})
	}
	for i, msg := range call.Messages {
		switch {
		case msg.Role == seat.User:
			// A breakpoint looks only 20 blocks back for an earlier entry, and
			// one step of parallel tool calls can be longer. So the end of the
			// previous request is marked as well as the end of this one.
			params.Messages = append(params.Messages, userMessage(msg, i >= len(call.Messages)-3))
		case msg.Raw != nil:
			params.Messages = append(params.Messages, param.Override[sdk.MessageParam](msg.Raw))
		default:
			params.Messages = append(params.Messages, sdk.NewAssistantMessage(sdk.NewTextBlock(msg.Text)))
		}
	}
	return params
}

func userMessage(msg seat.Message, breakpoint bool) sdk.MessageParam {
	var blocks []sdk.ContentBlockParamUnion
	for _, result := range msg.Results {
		block := sdk.NewToolResultBlock(result.ID, result.Text, result.Failed)
		if result.Text == "" {
			block.OfToolResult.Content = nil // an empty text block is an error
		}
		blocks = append(blocks, block)
	}
	if msg.Text != "" {
		blocks = append(blocks, sdk.NewTextBlock(msg.Text))
	}
	if breakpoint && len(blocks) > 0 {
		*blocks[len(blocks)-1].GetCacheControl() = sdk.NewCacheControlEphemeralParam()
	}
	return sdk.NewUserMessage(blocks...)
}
