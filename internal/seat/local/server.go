package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"deliberate/internal/seat/group"
	"deliberate/internal/seat/ollama"
)

// startTimeout is generous because the server first probes for GPUs.
const startTimeout = 2 * time.Minute

// serve starts an Ollama of our own on a free loopback port and waits until it
// answers. stop ends it and its children, and may be called more than once.
func (s setup) serve(ctx context.Context, program string) (base string, stop func(), err error) {
	s.progress("starting Ollama", 0, 0)
	address, err := freeAddress()
	if err != nil {
		return "", nil, err
	}
	// Another run's server may be writing here too, hence the appending.
	log, err := os.OpenFile(filepath.Join(s.dir, "ollama.log"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return "", nil, err
	}

	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	cmd := exec.CommandContext(life, program, "serve")
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Env = append(os.Environ(),
		"OLLAMA_HOST="+address,
		"OLLAMA_MODELS="+filepath.Join(s.dir, "models"),
		"OLLAMA_KEEP_ALIVE=-1", // a pause in the run must not cost the prompt cache
		"OLLAMA_NO_CLOUD=1",
	)
	group.Bind(cmd)

	var exit error
	ended := make(chan struct{})
	go func() {
		// Linux sends the signal for a parent's death when the thread that
		// started the child ends, so that thread must outlive the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		exit = cmd.Run()
		log.Close()
		close(ended)
	}()
	stop = func() {
		kill()
		<-ended
	}

	base = "http://" + address
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for !ollama.Running(ctx, base) {
		select {
		case <-time.After(pollInterval):
			continue
		case <-ctx.Done():
			err = ctx.Err()
		case <-ended:
			err = cmp.Or(exit, errors.New("it ended by itself"))
		}
		stop()
		output, _ := os.ReadFile(log.Name()) // err stands without it
		return "", nil, fmt.Errorf("%w; its log ends: %s", err, tail(output))
	}
	return base, stop, nil
}

func freeAddress() (string, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return l.Addr().String(), l.Close()
}
