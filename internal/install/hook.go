package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"deliberate/internal/hint"
)

// HookCommand is the subcommand that the hook runs. Its name also tells our
// entry from the user's own.
const HookCommand = "plan-mode-hook"

const hookList = "hooks.PreToolUse"

// hook returns the change to Claude Code's settings, in which every byte
// outside our entry stays as it is.
func (o Options) hook() ([]Change, error) {
	file := filepath.Join(folders[ClaudeCode], "settings.json")
	command := o.Program + " " + HookCommand
	c := Change{Action: Write, Path: filepath.Join(o.Root, file), Note: "add a hook that runs `" + command + "` before ExitPlanMode"}
	old, err := o.read(file)
	if errors.Is(err, fs.ErrNotExist) {
		old = []byte("{}\n")
	} else if err != nil {
		return nil, fmt.Errorf("read settings: %w", err)
	}
	entries := gjson.GetBytes(old, hookList).Array()
	i := slices.IndexFunc(entries, func(e gjson.Result) bool {
		return e.Get("hooks.#").Int() == 1 && strings.HasSuffix(e.Get("hooks.0.command").Str, " "+HookCommand)
	})
	if o.Remove && i < 0 {
		return nil, nil
	}
	var shape struct{ Hooks struct{ PreToolUse []any } }
	if err := json.Unmarshal(old, &shape); err != nil {
		return nil, hint.With(fmt.Errorf("read %s: %w", c.Path, err), "mend that file; nothing was changed")
	}
	entry := map[string]any{"matcher": "ExitPlanMode", "hooks": []any{map[string]string{"type": "command", "command": command}}}
	switch at := fmt.Sprintf("%s.%d", hookList, i); {
	case o.Remove:
		c.Note = "take the hook out"
		c.data, err = sjson.DeleteBytes(old, at)
	case i >= 0:
		c.data, err = sjson.SetBytes(old, at+".hooks.0.command", command)
	default:
		c.data, err = sjson.SetBytes(old, hookList+".-1", entry)
	}
	if err != nil {
		return nil, fmt.Errorf("edit %s: %w", c.Path, err)
	}
	if bytes.Equal(old, c.data) {
		c.Action, c.Note = Unchanged, ""
	}
	return []Change{c}, nil
}
