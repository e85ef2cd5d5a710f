package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"strings"
	"time"
)

// probeTimeout is how long [Running] waits for an answer.
const probeTimeout = 2 * time.Second

// Host returns the base URL of the user's server. It reads OLLAMA_HOST as
// Ollama does: any of scheme, host and port may be left out.
func Host() string {
	setting := strings.Trim(os.Getenv("OLLAMA_HOST"), `"' `)
	scheme, rest, explicit := strings.Cut(setting, "://")
	usualPort := map[string]string{"http": "80", "https": "443"}[scheme]
	if !explicit {
		scheme, rest, usualPort = "http", setting, "11434"
	}
	address, path, _ := strings.Cut(rest, "/")
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	// The variable also tells the server where to listen, and "everywhere"
	// is not an address that Windows can dial.
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return strings.TrimRight(scheme+"://"+net.JoinHostPort(host, cmp.Or(port, usualPort))+"/"+path, "/")
}

// Running reports whether an Ollama server answers at baseURL.
func Running(ctx context.Context, baseURL string) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, baseURL+"/api/version", nil)
	if err != nil {
		return false
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	var answer struct{ Version string }
	return json.NewDecoder(resp.Body).Decode(&answer) == nil && answer.Version != ""
}
