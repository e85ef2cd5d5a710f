package roster

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"deliberate/internal/config"
)

func TestOnlyOpenCodeGosSessionErrorLeavesAFailedPingReady(t *testing.T) {
	for _, c := range []struct {
		model, message string
		want           Status
	}{
		{"opencode-go/m", "MissingSessionID", Ready},
		{"opencode-go/m@high", "send x-opencode-session", Ready},
		{"opencode-go/m", "no such plan", ModelUnavailable},
		{"other/m", "MissingSessionID", ModelUnavailable},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if named := r.Header.Get("x-opencode-session") != ""; named == (c.model == "other/m") {
				t.Errorf("%s: naming the session is %t", c.model, named)
			}
			http.Error(w, c.message, http.StatusBadRequest)
		}))
		endpoint := config.Provider{BaseURL: server.URL}
		r := New(config.Config{Providers: map[string]config.Provider{openCodeGo: endpoint, "other": endpoint}}, nil)
		if got := r.Prepare(t.Context(), c.model); got.Status != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
		server.Close()
	}
}

func TestAnOllamaThatIsNotThereIsAMissingDependency(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	t.Setenv("OLLAMA_HOST", server.URL)
	if got := New(config.Config{}, nil).Prepare(t.Context(), "ollama/m"); got.Status != DependencyMissing {
		t.Errorf("got %+v", got)
	}
}
