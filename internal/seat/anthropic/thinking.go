package anthropic

import (
	"regexp"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"deliberate/internal/seat"
)

var (
	// Models before 4.6 take a budget in tokens, and later ones an effort.
	takesBudget = regexp.MustCompile(`claude-(3-|[a-z]+-4(-[0-5])?(-\d{8})?$)`)
	// From the fifth generation on, some refuse to have thinking disabled.
	canStop    = regexp.MustCompile(`claude-(3-|[a-z]+-4)`)
	lacksXHigh = regexp.MustCompile(`claude-[a-z]+-4-6`)
)

// think sets the call's level in the form that the model's generation takes.
func think(params *sdk.MessageNewParams, call seat.Call) {
	switch level, id := call.Thinking, params.Model; {
	case level == "":
	case level == seat.Off && canStop.MatchString(id):
		params.Thinking.OfDisabled = new(sdk.NewThinkingConfigDisabledParam())
	case takesBudget.MatchString(id):
		if budget := level.Budget(call.MaxTokens); budget > 0 {
			params.Thinking = sdk.ThinkingConfigParamOfEnabled(int64(budget))
		}
	default:
		if level == seat.XHigh && lacksXHigh.MatchString(id) {
			level = seat.High
		}
		params.Thinking.OfAdaptive = &sdk.ThinkingConfigAdaptiveParam{}
		params.OutputConfig.Effort = sdk.OutputConfigEffort(level.Within(seat.Low, seat.Max))
	}
}
