package annotate

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"
)

func TestNoTextCanForgeAWorkflowCommand(t *testing.T) {
	for f, want := range map[Finding]string{
		{"r", Error, "a,b:c%.md", 3, "50%, a::b\r\n::stop"}: "::error file=a%2Cb%3Ac%25.md,line=3,title=r::50%25, a::b%0D%0A::stop",
		{"r", Warning, "a.md", 0, "m"}:                      "::warning file=a.md,title=r::m",
		{"r\n", Note, "", 3, "m"}:                           "::notice title=r%0A::m",
	} {
		if got := f.GitHub(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSARIFGivesRulesAndPlacesAsURIs(t *testing.T) {
	log, err := json.Marshal(SARIF("tool", []Finding{{"a", Error, "my plans/é#.md", 3, "m"}, {"b", Note, "/p.md", 0, "m"}, {"a", Note, "", 1, "m"}}))
	if err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{
		"tool.driver.rules.#.id":                 `["a","b"]`,
		"results.#.ruleIndex":                    `[0,1,0]`,
		"results.#.locations.0.physicalLocation": `[{"artifactLocation":{"uri":"my%20plans/%C3%A9%23.md"},"region":{"startLine":3}},{"artifactLocation":{"uri":"file:///p.md"}}]`,
	} {
		if got := gjson.GetBytes(log, "runs.0."+query).Raw; got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}
