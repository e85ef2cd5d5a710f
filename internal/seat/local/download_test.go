package local

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const weights = "0123456789"

func TestDownloadFetchesOnlyWhatIsMissing(t *testing.T) {
	for name, c := range map[string]struct {
		left       string
		ignoreAsk  bool
		wantRanges string
	}{
		"half":                {left: "01234", wantRanges: "[bytes=5-]"},
		"all":                 {left: weights},
		"too much":            {left: weights + "x", wantRanges: "[bytes=11-][]"},
		"half, but no ranges": {left: "01234", ignoreAsk: true, wantRanges: "[bytes=5-]"},
	} {
		t.Run(name, func(t *testing.T) {
			var ranges strings.Builder
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				ranges.WriteString("[" + r.Header.Get("Range") + "]")
				if c.ignoreAsk {
					r.Header.Del("Range")
				}
				http.ServeContent(w, r, "", time.Time{}, strings.NewReader(weights))
			}))
			dir := t.TempDir()
			must(t, os.WriteFile(filepath.Join(dir, sum(weights)), []byte(c.left), 0o600))
			paths, err := download(t.Context(), dir, []remote{{url: server.URL, sum: sum(weights)}}, func(int64, int64) {})
			server.Close()
			must(t, err)
			if got, _ := os.ReadFile(paths[0]); string(got) != weights || ranges.String() != c.wantRanges {
				t.Errorf("got %q by %s, want %q by %s", got, &ranges, weights, c.wantRanges)
			}
		})
	}
}

func TestUnverifiedContentIsNeverKept(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("a login page")) }))
	defer server.Close()
	for checksum, words := range map[string]string{
		sum(weights):      "does not match",
		sum(weights)[:40]: "does not match",
		"":                "no checksum",
		"../elsewhere":    "no checksum",
	} {
		dir := t.TempDir()
		_, err := download(t.Context(), dir, []remote{{url: server.URL, sum: checksum}}, func(int64, int64) {})
		mustFail(t, err, words)
		if kept, _ := os.ReadDir(dir); len(kept) > 0 {
			t.Errorf("%q: kept %v", checksum, kept)
		}
	}
}
