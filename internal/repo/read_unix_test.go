//go:build unix

package repo_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"deliberate/internal/repo"
	"deliberate/internal/repo/repotest"
)

func TestLinksAndFIFOsAreRefusedWheneverTheyAppear(t *testing.T) {
	outside := repotest.Write(t, t.TempDir(), tree{"x": "outside"})
	dir := committed(t, tree{"out": "", "in": "", "pipe": "", "docs/config": "", "pipes/x": "", ".env": "secret"})
	before := repotest.Open(t, dir)
	for name, target := range map[string]string{"out": filepath.Join(outside, "x"), "in": ".env", "docs": ".git", "pipe": "", "pipes": ""} {
		name = filepath.Join(dir, name)
		must(t, os.RemoveAll(name))
		if target == "" {
			must(t, syscall.Mkfifo(name, 0o600))
		} else {
			must(t, os.Symlink(target, name))
		}
	}
	after := repotest.Open(t, dir)
	wantFiles(t, after.Files(), "")
	for _, r := range []*repo.Repo{before, after} {
		v := r.View(repo.Territory{})
		wantRefusal(t, v, "out", repo.ErrLink)
		wantRefusal(t, v, "in", repo.ErrLink)
		wantRefusal(t, v, "docs/config", repo.ErrLink)
		wantRefusal(t, v, "pipe", repo.ErrNotRegular)
		if _, err := v.Read("pipes/x"); err == nil {
			t.Error("read through a FIFO")
		}
	}
}
