package tool

import (
	"context"
	"errors"
	"strings"
	"time"

	"deliberate/internal/repo"
	"deliberate/internal/sandbox"
)

// Bash names the tool that runs commands. It works only where [sandbox.Check] passes.
const Bash = "bash"

const commandTimeout = 2 * time.Minute

// bash shows no lines for citing: a command can print anything.
func (k *Kit) bash(ctx context.Context, v *repo.View, command string, p *page) (err error) {
	if strings.TrimSpace(command) == "" {
		return errors.New("command is empty")
	}
	if k.box == nil {
		if k.box, err = sandbox.New(ctx, v); err != nil {
			return err
		}
	}
	r, err := k.box.Run(ctx, command, sandbox.Limits{Time: commandTimeout, Output: p.room() - 1})
	if err != nil {
		return err
	}
	if r.Output != "" {
		p.add(strings.TrimSuffix(r.Output, "\n") + "\n")
	}
	if r.Killed != nil {
		p.note("killed: %v", r.Killed)
	} else {
		p.note("exit %d", r.Exit)
	}
	return nil
}

// Close removes what the kit made for its commands.
func (k *Kit) Close() error {
	if k.box == nil {
		return nil
	}
	return k.box.Close()
}
