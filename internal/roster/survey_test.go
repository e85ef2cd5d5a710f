package roster

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"deliberate/internal/config"
)

func TestASurveyListsWhatThisMachineHas(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"models": [{"name": "qwen3:4b"}]}`)
	}))
	t.Setenv("OLLAMA_HOST", server.URL)
	t.Setenv("GROQ_API_KEY", "dummy")
	t.Setenv("XAI_API_KEY", "")
	offered := func(model string) bool {
		return slices.ContainsFunc(New(config.Config{}, nil).Survey(t.Context()), func(o Offer) bool { return o.Model == model })
	}
	for model, want := range map[string]bool{"ollama/qwen3:4b": true, "groq/ID": true, "xai/ID": false, "ollama/ID": false} {
		if offered(model) != want {
			t.Errorf("offering %s is %t", model, !want)
		}
	}
	server.Close()
	if offered("ollama/qwen3:4b") {
		t.Error("a stopped Ollama is offered")
	}
}
