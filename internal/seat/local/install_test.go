package local

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// pack returns an archive of the folder dir, in the format that ext names.
func pack(t *testing.T, dir, ext string) []byte {
	var archive bytes.Buffer
	var squeezed io.WriteCloser = gzip.NewWriter(&archive)
	switch ext {
	case ".zip":
		w := zip.NewWriter(&archive)
		must(t, w.AddFS(os.DirFS(dir)))
		must(t, w.Close())
		return archive.Bytes()
	case ".zst":
		var err error
		squeezed, err = zstd.NewWriter(&archive, zstd.WithEncoderLevel(zstd.SpeedFastest))
		must(t, err)
	}
	w := tar.NewWriter(squeezed)
	must(t, w.AddFS(os.DirFS(dir)))
	must(t, w.Close())
	must(t, squeezed.Close())
	return archive.Bytes()
}

func TestMachineWithoutCondaGetsTheOfficialRelease(t *testing.T) {
	name, tree := archiveName(runtime.GOOS, runtime.GOARCH), t.TempDir()
	must(t, copySelf(filepath.Join(tree, "bin"), "ollama"))
	archive := pack(t, tree, filepath.Ext(name))
	mux := http.NewServeMux()
	mux.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) })
	mux.HandleFunc("/sha256sum.txt", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "%s  ./other-%s\n%s  ./%[2]s\n", sum("other"), name, sum(string(archive)))
	})
	release := httptest.NewServer(mux)
	defer release.Close()

	s := machine(t, newHub(t, ladder))
	s.release = release.URL
	must(t, start(t, s).Load(t.Context()))
	if left, _ := os.ReadDir(filepath.Join(s.dir, "downloads")); len(left) > 0 {
		t.Errorf("downloads left behind: %v", left)
	}
}

func TestEveryPlatformsArchiveUnpacks(t *testing.T) {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		tree, dir, ext := t.TempDir(), t.TempDir(), filepath.Ext(archiveName(goos, "arm64"))
		must(t, os.WriteFile(filepath.Join(tree, "lib.1"), []byte("code"), 0o600))
		name := "lib.1"
		if goos != "windows" && runtime.GOOS != "windows" {
			name = "lib"
			must(t, os.Symlink("lib.1", filepath.Join(tree, name)))
		}
		archive := filepath.Join(t.TempDir(), "archive")
		must(t, os.WriteFile(archive, pack(t, tree, ext), 0o600))
		must(t, unpack(archive, ext, dir))
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != "code" {
			t.Errorf("%s: got %q, %v", goos, got, err)
		}
	}
}

func TestFailedInstallIsQuotedAndDoneAgain(t *testing.T) {
	s := machine(t, newHub(t, ladder), "mamba")
	t.Setenv("FAKE_CRASH", "disk full") // after the program is in place
	for range 2 {
		_, err := s.program(t.Context())
		mustFail(t, err, "disk full")
	}
	t.Setenv("FAKE_CRASH", "")
	start(t, s)
}
