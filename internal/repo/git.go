package repo

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"deliberate/internal/doc"
)

// gitTimeout bounds one listing, which git takes seconds over at the most.
const gitTimeout = 2 * time.Minute

// gitCommand returns a command of git's plumbing, to be run in dir.
//
// A repository's own config could make plumbing start a program in two ways:
// as a file system monitor, or as the transport that fetches an object missing
// from a partial clone. Both are turned off. Porcelain has many more ways, such
// as diff drivers and signature checks, and must not be run.
func gitCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", "-C", dir, "-c", "core.fsmonitor=", "-c", "core.hooksPath="+os.DevNull)
	cmd.Args = append(cmd.Args, args...)
	// Inside a git hook, variables such as GIT_DIR point at some other tree.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG")
	})
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	return cmd
}

// git returns what a command prints, less its last newline, or its complaint.
func git(dir string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	out, err := gitCommand(ctx, dir, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(doc.OneLine(strings.TrimPrefix(string(exit.Stderr), "fatal: ")))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// gitList returns the records of a command that ends each with a NUL.
func gitList(dir string, args ...string) ([]string, error) {
	out, err := git(dir, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}
