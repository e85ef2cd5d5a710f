package journal

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockName = ".lock"
	lockPoll = 20 * time.Millisecond
)

// LockProject keeps the project's other runs from writing artifacts and records
// until the result is closed.
func LockProject(ctx context.Context, project string) (io.Closer, error) {
	return lock(ctx, filepath.Join(project, Folder, lockName))
}

// lock waits for an exclusive lock, which ends with the process at the latest.
func lock(ctx context.Context, path string) (*flock.Flock, error) {
	if err := plain(path); err != nil {
		return nil, err
	}
	l := flock.New(path)
	if _, err := l.TryLockContext(ctx, lockPoll); err != nil {
		return nil, fmt.Errorf("lock %s: %w", filepath.Dir(path), err)
	}
	return l, nil
}

// Held reports whether a process holds the run in dir.
func Held(dir string) bool {
	path := filepath.Join(dir, lockName)
	if plain(path) != nil {
		return false
	}
	l := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer l.Close()
	free, err := l.TryRLock()
	return err == nil && !free
}

// plain refuses a link or a device where a file of ours belongs.
func plain(path string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	return nil
}
