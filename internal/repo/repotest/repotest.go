// Package repotest builds small repositories for tests.
package repotest

import (
	"os"
	"path/filepath"
	"testing"

	"deliberate/internal/repo"
)

// Write puts files, given as path and content, under dir, and returns dir.
func Write(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		name = filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Open opens dir until the test ends.
func Open(t testing.TB, dir string, mounts ...repo.Mount) *repo.Repo {
	t.Helper()
	r, err := repo.Open(dir, mounts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

// New opens a temporary folder that holds files.
func New(t testing.TB, files map[string]string, mounts ...repo.Mount) *repo.Repo {
	t.Helper()
	return Open(t, Write(t, t.TempDir(), files), mounts...)
}
