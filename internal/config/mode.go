package config

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"deliberate/internal/journal"
	"deliberate/internal/seat"
)

// The modes, which are the commands that seat one model.
const (
	Advise = "advise"
	Plan   = "plan"
)

// A Mode sets up `advise` or `plan`. Every field is optional.
type Mode struct {
	Model    ModelName     `json:"model,omitempty"`
	Thinking seat.Thinking `json:"thinking,omitempty"`
	Tools    []string      `json:"tools,omitempty"`
	Path     string        `json:"path,omitempty"` // where a plan is saved

	// Source is the file that set the mode, or "" if none did.
	Source string `json:"-"`
}

// A ModelName is written as --model takes it, or as pi's {"provider", "id"}.
type ModelName string

// UnmarshalJSON reads either form.
func (n *ModelName) UnmarshalJSON(data []byte) error {
	var ref struct{ Provider, ID string }
	if json.Unmarshal(data, &ref) != nil {
		return json.Unmarshal(data, (*string)(n))
	}
	if ref.Provider == "google" {
		ref.Provider = "gemini"
	}
	*n = ModelName(ref.Provider + "/" + ref.ID)
	return nil
}

// Mode returns the named mode as c sets it, or else as pi's deliberate.json
// does. Its Model is the one for the given seat, thinking level included, and is
// empty if the user has chosen none.
func (c Config) Mode(name, seatName string) (Mode, error) {
	var mode Mode
	particular := ModelName(c.ModelFor(name, seatName, ""))
	if own := *c.slot(name); own != nil {
		mode = *own
		mode.Source, _ = Path() // c was read from there
		particular = cmp.Or(mode.Model, particular)
	} else if path, ok := piPath(); ok {
		pi, err := load(path, piFile)
		if err != nil {
			return Mode{}, err
		}
		if theirs := *pi.slot(name); theirs != nil {
			mode = *theirs
			mode.Source = path
		}
	}
	mode.Model = cmp.Or(particular, mode.Model, ModelName(c.Model))
	if model, level := seat.CutThinking(string(mode.Model)); level == "" && mode.Thinking != "" && model != "" && model != journal.Host {
		mode.Model += "@" + ModelName(mode.Thinking)
	}
	return mode, nil
}

// SetMode replaces the named mode. With nil, c no longer sets it.
func (c *Config) SetMode(name string, mode *Mode) { *c.slot(name) = mode }

func (c *Config) slot(name string) **Mode {
	if name == Plan {
		return &c.Plan
	}
	return &c.Advise
}

func piPath() (string, bool) {
	dir, err := ExpandHome(cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent"))
	return filepath.Join(dir, "deliberate.json"), err == nil
}

// ExpandHome puts the home folder in place of a leading ~.
func ExpandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, path[1:]), err
}
