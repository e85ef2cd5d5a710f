// Package sandbox runs a seat's shell commands under bubblewrap, where they can
// change nothing and reach nobody.
//
// A command never sees the repository itself, only a copy of the text that its
// seat may read. Secret and ignored files, version history and links are thus
// absent by construction, and no list of things to hide can fall out of date.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"deliberate/internal/repo"
)

// Check returns why this machine has no sandbox, or nil if a command runs in one.
func Check(ctx context.Context) error {
	nothing, err := repo.Open("")
	if err != nil {
		return err
	}
	b, err := New(ctx, nothing.View(repo.Territory{}))
	if err != nil {
		return err
	}
	defer b.Close()
	r, err := b.Run(ctx, "true", Limits{Time: 10 * time.Second, Output: 1000})
	if err == nil && r.Exit != 0 {
		return fmt.Errorf("bubblewrap 0.8 or later must be able to start: %s", strings.TrimSpace(r.Output))
	}
	return err
}

// A Box is a copy of the code in which commands run. The caller must close it.
type Box struct {
	program, dir string
	private      []string // folders to hide even if they lie among the system's
}

// New copies the text in v into a new box.
func New(ctx context.Context, v *repo.View) (*Box, error) {
	program, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, errors.New("the sandbox needs Linux with bubblewrap (bwrap) on the PATH")
	}
	b := &Box{program: program}
	home, _ := os.UserHomeDir() // with no home there is none to hide
	for _, dir := range []string{v.Repo().Root(), home} {
		if dir, err := filepath.EvalSymlinks(dir); err == nil {
			b.private = append(b.private, dir)
		}
	}
	if b.dir, err = os.MkdirTemp("", "deliberate-sandbox-"); err != nil {
		return nil, fmt.Errorf("make sandbox: %w", err)
	}
	if err := copyText(ctx, v, b.dir); err != nil {
		return nil, errors.Join(fmt.Errorf("copy the code into the sandbox: %w", err), b.Close())
	}
	return b, nil
}

// Close removes the copy.
func (b *Box) Close() error { return os.RemoveAll(b.dir) }

// Limits are where a command is killed.
type Limits struct {
	Time   time.Duration
	Output int // bytes
}

// A Result is how a command ended.
type Result struct {
	Output string // both streams, as they came
	Exit   int
	Killed error // the limit that it met, if any
}

// Run runs a bash command, and returns once all its processes have ended.
func (b *Box) Run(ctx context.Context, command string, limits Limits) (Result, error) {
	limited, cancel := context.WithTimeoutCause(ctx, limits.Time, fmt.Errorf("it ran for the limit of %s", limits.Time))
	defer cancel()
	limited, kill := context.WithCancelCause(limited)
	defer kill(nil)
	out := &capped{room: limits.Output, full: func() { kill(fmt.Errorf("its output is cut at the limit of %d bytes", limits.Output)) }}

	cmd := exec.CommandContext(limited, b.program, b.arguments(command)...)
	cmd.Env = []string{} // bubblewrap's own can be read from inside
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = out, out, 5*time.Second
	if err := cmd.Run(); cmd.ProcessState == nil {
		return Result{}, fmt.Errorf("start sandbox: %w", err)
	}
	return Result{strings.ToValidUTF8(string(out.data), "?"), cmd.ProcessState.ExitCode(), context.Cause(limited)}, ctx.Err()
}

// capped keeps the start of what is written to it, and calls full for the rest.
type capped struct {
	data []byte
	room int
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	n := min(len(p), c.room)
	c.data, c.room = append(c.data, p[:n]...), c.room-n
	if n < len(p) {
		c.full()
	}
	return len(p), nil
}
