package roster

import "deliberate/internal/config"

const openCodeGo = "opencode-go"

// wellKnown holds compatible endpoints under the names that pi gives them.
var wellKnown = map[string]config.Provider{
	"cerebras":   {BaseURL: "https://api.cerebras.ai/v1", KeyVariable: "CEREBRAS_API_KEY"},
	"deepseek":   {BaseURL: "https://api.deepseek.com", KeyVariable: "DEEPSEEK_API_KEY"},
	"groq":       {BaseURL: "https://api.groq.com/openai/v1", KeyVariable: "GROQ_API_KEY"},
	openCodeGo:   {BaseURL: "https://opencode.ai/zen/go/v1", KeyVariable: "OPENCODE_API_KEY"},
	"openrouter": {BaseURL: "https://openrouter.ai/api/v1", KeyVariable: "OPENROUTER_API_KEY"},
	"xai":        {BaseURL: "https://api.x.ai/v1", KeyVariable: "XAI_API_KEY"},
}

// endpoint returns the compatible endpoint of that name, the user's own first.
func (r *Roster) endpoint(provider string) (config.Provider, bool) {
	p, ok := r.config.Providers[provider]
	if !ok {
		p, ok = wellKnown[provider]
	}
	return p, ok
}
