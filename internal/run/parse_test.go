package run

import (
	"strings"
	"testing"
)

type vote struct {
	Stance string `json:"stance"`
	Words  string `json:"words,omitempty"`
	Inner  []vote `json:"inner,omitempty"`
}

const (
	object = `{"words":"} \" {\"stance\":\"accept\"} </think> <think>","inner":[{"stance":"accept"}],"stance":"object"}`
	draft  = `{"stance":"accept"}`
)

var preambles = []string{
	"", "```json\n", "I would {not} accept.\n", `The form is {"stance": "accept | object"}. Mine: `,
	"<think>" + draft + "</think>", draft + "</think>\n", draft + " On second thoughts: ",
}

func TestJSONIsFoundInAFenceOrAfterAPreambleTemplateOrReasoning(t *testing.T) {
	for _, before := range preambles {
		for _, after := range []string{"", "\n```", "\nThat is {all}.", "<thinking>" + draft + "</thinking>"} {
			if body, err := parse[vote](before + object + after); err != nil || string(body) != object {
				t.Errorf("between %q and %q: got %s, %v", before, after, body, err)
			}
		}
	}
}

func TestTruncatedJSONNeverYieldsAnInnerOrEarlierObject(t *testing.T) {
	for _, before := range preambles {
		for n := 1; n < len(object); n++ {
			if body, err := parse[vote](before + object[:n]); err == nil {
				t.Errorf("%q gave %s", before+object[:n], body)
			}
		}
	}
}

func TestAnythingWorseIsRefusedWithItsReason(t *testing.T) {
	for text, want := range map[string]string{
		"I accept.":                        "no JSON object",
		"<think>" + draft:                  "no JSON object",
		draft + "</think> I object.":       "no JSON object",
		`{'inner': [` + draft + `]}`:       "not valid JSON",
		`{"stance":"accept","wrods":"hm"}`: `unknown field "wrods"`,
		`{"stance":true}`:                  "stance cannot be a JSON bool",
	} {
		if _, err := parse[vote](text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
