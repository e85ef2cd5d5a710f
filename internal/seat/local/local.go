// Package local provides the model that needs no account. It finds, starts or
// installs Ollama, and gives it the best model from a public hub that this
// machine can get and run.
package local

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pbnjay/memory"

	"deliberate/internal/seat/ollama"
)

// pollInterval is the pause between looks at a lock or a starting server.
const pollInterval = 50 * time.Millisecond

// Progress is told of each slow step of the set-up, by a label fit to show.
// done and total count bytes; total is zero for a step of unknown length.
// Calls never overlap.
type Progress func(label string, done, total int64)

// A Model is a loaded local model. The caller must close it.
type Model struct {
	*ollama.Model
	// Name is the model that really sits.
	Name string
	// Note says why that is not the first choice, or is empty.
	Note string

	stop func()
}

// Close stops the server if [Start] started it, and waits for it to end.
func (m *Model) Close() { m.stop() }

// Start does whatever set-up is still to do and loads a model. ctx governs the
// set-up alone. Once a Start has succeeded, later ones need no network.
func Start(ctx context.Context, progress Progress) (*Model, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("find a folder for the local model: %w", err)
	}
	s := setup{
		dir:      filepath.Join(cache, "deliberate"),
		hub:      strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		release:  "https://github.com/ollama/ollama/releases/download/v" + ollamaVersion,
		memory:   memory.TotalMemory(),
		progress: progress,
	}
	return s.start(ctx)
}

// A setup is where things come from and where they go.
type setup struct {
	dir      string // holds everything that we keep
	hub      string // base URL of the model hub
	release  string // base URL of Ollama's archives
	memory   uint64 // bytes installed in this machine
	progress Progress
}

func (s setup) start(ctx context.Context) (*Model, error) {
	// The lock covers starting a server too, since a server that starts
	// deletes the files of any import that is under way in its store.
	lock, err := s.lock(ctx)
	if err != nil {
		return nil, fmt.Errorf("lock the local model's folder: %w", err)
	}
	defer lock.Close()

	base, stop := ollama.Host(), func() {}
	if !ollama.Running(ctx, base) {
		program, err := s.program(ctx)
		if err != nil {
			return nil, fmt.Errorf("install Ollama: %w; any ollama on PATH would be used instead", err)
		}
		if base, stop, err = s.serve(ctx, program); err != nil {
			return nil, fmt.Errorf("start %s: %w", program, err)
		}
	}
	model, err := s.descend(ctx, base)
	if err != nil {
		stop()
		return nil, err
	}
	model.stop = stop
	return model, nil
}

func (s setup) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.dir, "setup.lock"))
	held, err := lock.TryLock()
	if err == nil && !held {
		s.progress("waiting for another run's set-up", 0, 0)
		_, err = lock.TryLockContext(ctx, pollInterval)
	}
	return lock, err
}
