// Package price turns token counts into US dollars.
//
// The list was compiled on 2027-01-02 from LiteLLM 1.115.1, and compared with
// Catwalk v0.52.86 for the models that both have. Models whose input or output
// price they dispute are left out. Four entries are newer than either:
//
//   - Claude Sonnet 5.6 has Anthropic's input and output prices, and cache
//     prices worked back from PiAPI's.
//   - Claude Opus 5.6 is from Sim's catalogue, with Anthropic's usual quarter
//     added for a cache write.
//   - Gemini 3.7 Flash and 3.8 Flash have the prices that LiteLLM's release
//     notes and APIYI announce for 2027.
//
// Prices are for the standard tier and the shortest cache lifetime. Surcharges
// for long prompts are not counted: they start at 100,000 tokens on Claude
// Haiku 5.5, 200,000 on Gemini 3.1 Pro and 272,000 on most GPT models.
package price

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"regexp"

	"deliberate/internal/seat"
)

//go:embed prices.json
var listed []byte

// snapshot matches the date that ends an id, as Anthropic and OpenAI write it.
var snapshot = regexp.MustCompile(`-20\d\d(\d{4}|-\d\d-\d\d)$`)

// A Price is in dollars per million tokens. A cache price of zero stands for
// the input price, so that leaving one out never makes tokens free.
type Price struct {
	Input      float64 `json:"input"`
	CacheRead  float64 `json:"cache_read,omitempty"`
	CacheWrite float64 `json:"cache_write,omitempty"`
	Output     float64 `json:"output"`
}

// Cost returns the dollars that u comes to.
func (p Price) Cost(u seat.Usage) float64 {
	return (float64(u.Input)*p.Input +
		float64(u.CacheRead)*cmp.Or(p.CacheRead, p.Input) +
		float64(u.CacheWrite)*cmp.Or(p.CacheWrite, p.Input) +
		float64(u.Output)*p.Output) / 1e6
}

// A Table holds prices by "provider/id".
type Table map[string]Price

// List returns the providers' list prices, in a table that the caller may change.
func List() Table {
	var t Table
	if err := json.Unmarshal(listed, &t); err != nil {
		panic("read the embedded prices: " + err.Error())
	}
	return t
}

// Of returns the price of model, or of the model that it is a dated snapshot
// of. It guesses no further, since names that look alike can differ tenfold.
func (t Table) Of(model string) (Price, bool) {
	p, ok := t[model]
	if !ok {
		p, ok = t[snapshot.ReplaceAllString(model, "")]
	}
	return p, ok
}
