package main

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"deliberate/internal/seat/agent"
)

var agentCommands = []string{"claude", "codex", "gemini", "pi"}

// withoutAgents runs the tests with this machine's coding agents off PATH, so
// that none can be started on its owner's login.
type withoutAgents struct{ *testing.M }

func (m withoutAgents) Run() int {
	scratch, err := os.MkdirTemp("", "path")
	if err != nil {
		log.Print(err)
		return 1
	}
	defer os.RemoveAll(scratch)
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for i, dir := range dirs {
		if slices.ContainsFunc(agentCommands, func(name string) bool { return canRun(filepath.Join(dir, name)) }) {
			dirs[i] = filepath.Join(scratch, strconv.Itoa(i))
			err = errors.Join(err, linkOthers(dir, dirs[i]))
		}
	}
	if err = errors.Join(err, os.Setenv("PATH", strings.Join(dirs, string(filepath.ListSeparator)))); err != nil {
		log.Print(err)
		return 1
	}
	return m.M.Run()
}

func canRun(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

// linkOthers fills a new folder with links to all in from that is no agent.
func linkOthers(from, to string) error {
	entries, err := os.ReadDir(from)
	err = errors.Join(err, os.Mkdir(to, 0o700))
	for _, e := range entries {
		if stem, _, _ := strings.Cut(e.Name(), "."); !slices.Contains(agentCommands, stem) {
			err = errors.Join(err, os.Symlink(filepath.Join(from, e.Name()), filepath.Join(to, e.Name())))
		}
	}
	return err
}

func TestNoAgentOfThisMachineIsWithinReach(t *testing.T) {
	if names := agent.Names(); len(names) != len(agentCommands) || slices.ContainsFunc(names, agent.Installed) {
		t.Errorf("hiding %v does not hide all of %v", agentCommands, names)
	}
}
