// Package install puts the skills and the plan-mode hook where coding agents
// look for them. It works out the changes first, so that they can be shown, and
// never replaces or removes what it did not write.
package install

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"deliberate/internal/hint"
)

// ClaudeCode is the one host that takes the hook.
const ClaudeCode = "claude-code"

// folders has each host's folder, in a home or a project.
var folders = map[string]string{ClaudeCode: ".claude", "codex": ".agents", "gemini-cli": ".agents", "cursor": ".agents"}

// Hosts returns the names of the agents that can be installed into.
func Hosts() []string { return slices.Sorted(maps.Keys(folders)) }

// Options say what is installed, and where.
type Options struct {
	Root    string   // the user's home, or a project
	Project bool     // Root is a project, whose links are not to be followed out of it
	Hosts   []string // none means all
	Program string   // the shell word that runs this program
	Hook    bool     // also check each plan that leaves plan mode
	Remove  bool     // take out the skills and the hook
}

// An Action is what happens to one file.
type Action string

// The actions. A file that is kept is someone else's, or was edited by hand.
const (
	Write     Action = "write"
	Remove    Action = "remove"
	Unchanged Action = "unchanged"
	Keep      Action = "keep"
)

// A Change is what [Plan] intends for one file.
type Change struct {
	Action Action `json:"action"`
	Path   string `json:"path"`
	Note   string `json:"note,omitempty"`
	data   []byte
}

// Plan returns the changes that o calls for, and makes none.
func Plan(o Options) (changes []Change, err error) {
	if len(o.Hosts) == 0 {
		o.Hosts = Hosts()
	}
	var dirs []string
	for _, host := range o.Hosts {
		if folders[host] == "" {
			return nil, hint.With(fmt.Errorf("there is no host %q", host), "the hosts are: %s", strings.Join(Hosts(), ", "))
		}
		dirs = append(dirs, filepath.Join(folders[host], "skills"))
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		skills, err := o.skills(dir)
		if err != nil {
			return nil, err
		}
		changes = append(changes, skills...)
	}
	switch claude := slices.Contains(o.Hosts, ClaudeCode); {
	case o.Hook && !claude:
		return nil, fmt.Errorf("the hook is only for %s", ClaudeCode)
	case claude && (o.Hook || o.Remove):
		hook, err := o.hook()
		return append(changes, hook...), err
	}
	return changes, nil
}

// read returns the file at a path under the root. A user's own links are
// followed, since many keep such folders with their dotfiles.
func (o Options) read(name string) ([]byte, error) {
	if !o.Project {
		return os.ReadFile(filepath.Join(o.Root, name))
	}
	root, err := os.OpenRoot(o.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(name)
}

// Apply makes the change.
func (c Change) Apply() (err error) {
	switch c.Action {
	case Write:
		if existing, missing := filepath.EvalSymlinks(c.Path); missing == nil {
			err = atomic.WriteFile(existing, bytes.NewReader(c.data))
		} else if err = os.MkdirAll(filepath.Dir(c.Path), 0o777); err == nil {
			err = os.WriteFile(c.Path, c.data, 0o644)
		}
	case Remove:
		// One host's folder may be a link to another's, and so be done already.
		if err = os.Remove(c.Path); errors.Is(err, os.ErrNotExist) {
			err = nil
		}
		_ = os.Remove(filepath.Dir(c.Path)) // it stays if the user keeps more in it
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", c.Action, c.Path, err)
	}
	return nil
}
