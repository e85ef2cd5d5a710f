package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"deliberate/internal/hint"
)

// An Exec carries out a command line that has --json, and returns what it
// printed. If the command begins a run, it calls began with the run's id as soon
// as there is one. It must be safe for concurrent use.
type Exec func(ctx context.Context, args []string, stdin string, began func(run string)) []byte

// grace is the time that a command which only reads gets beyond the call's patience.
const grace = 3 * time.Second

// A job is a command at work.
type job struct {
	run  atomic.Value // the id of the run that it began
	done chan struct{}
	out  []byte // set once done
}

// launch starts a command, which runs for as long as ctx and the server last.
func (s *Server) launch(ctx context.Context, stdin string, args ...string) *job {
	j := &job{done: make(chan struct{})}
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(s.life, cancel)
	s.running.Go(func() {
		defer close(j.done)
		defer cancel()
		defer forget()
		defer func() { // one run's bug must not end the others
			if r := recover(); r != nil {
				j.out, _ = json.Marshal(map[string]string{"error": fmt.Sprint("internal error: ", r)})
			}
		}()
		j.out = s.Exec(ctx, slices.Insert(args, 1, "--json"), stdin, func(run string) { j.run.Store(run) })
	})
	return j
}

// ended waits for the job, and reports whether it ended before ctx did.
func (j *job) ended(ctx context.Context) bool {
	select {
	case <-j.done:
		return true
	case <-ctx.Done():
		return false
	}
}

// decode stores an ended job's output in v, or returns the error that it printed.
func (j *job) decode(v any) error {
	var failure struct{ Error, Hint string }
	if err := json.Unmarshal(j.out, &failure); err != nil {
		return fmt.Errorf("read the command's output: %w", err)
	}
	if failure.Error != "" {
		return hint.With(errors.New(failure.Error), "%s", failure.Hint)
	}
	return json.Unmarshal(j.out, v)
}

// read runs a command that changes nothing, and so need not outlive the call.
// It may take until just after ctx's deadline, since it may be waiting for that.
func (s *Server) read(ctx context.Context, v any, stdin string, args ...string) error {
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), left(ctx)+grace)
	defer cancel()
	j := s.launch(limited, stdin, args...)
	if !j.ended(limited) {
		return hint.With(fmt.Errorf("%s took too long", args[0]), "try again, or run it in a shell")
	}
	return j.decode(v)
}

// left returns the time until a call must answer.
func left(ctx context.Context) time.Duration {
	deadline, _ := ctx.Deadline()
	return max(time.Until(deadline), 0)
}
