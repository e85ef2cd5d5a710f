package page

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

// probe frames the page at a phone's width, opens every fold, and says what it finds.
const probe = `<!DOCTYPE html><link rel="icon" href="data:,"><body><iframe src="/page" width="360" onload="
	const page = this.contentDocument, root = page.documentElement;
	for (const fold of page.querySelectorAll('details')) fold.open = true;
	document.body.append([
		'overflow=' + (root.scrollWidth - root.clientWidth),
		'ran=' + (page.title == 'ran'),
		'injected=' + page.querySelectorAll('script, img, body style').length,
		'styled=' + (getComputedStyle(page.body).maxWidth != 'none'),
	].join(' '))"></iframe>`

func TestInChromiumThePageFitsAPhoneRunsNothingAndAsksForNothing(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("the page was not tried in a browser: ", err)
	}
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	defer server.Close()
	page := render(t, everywhere(t, t.TempDir(), markup(server.URL)+strings.Repeat("unbroken", 30)))
	var strays sync.Map
	mux.HandleFunc("/probe", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, probe) })
	mux.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	mux.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { strays.Store(r.URL.Path, true) })

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it will not start as root otherwise
	}
	out, err := exec.CommandContext(t.Context(), chromium, append(args, server.URL+"/probe")...).CombinedOutput()
	if want := "overflow=0 ran=false injected=0 styled=true"; err != nil || !strings.Contains(string(out), want) {
		t.Errorf("want %s, got %v:\n%s", want, err, out)
	}
	for path := range strays.Range {
		t.Errorf("the page asked for %s", path)
	}
}
