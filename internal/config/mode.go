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

// A Mode sets up `advise`, `plan`, a seat or a tier. Every field is optional.
type Mode struct {
	Model    ModelName     `json:"model,omitempty"`
	Thinking seat.Thinking `json:"thinking,omitempty"`
	Tools    []string      `json:"tools,omitempty"`
	Path     string        `json:"path,omitempty"` // where a plan is saved

	// Source is the file that set the mode, or "" if none did.
	Source string `json:"-"`
}

// UnmarshalJSON also reads a model's name alone.
func (m *Mode) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(&m.Model)) == nil {
		return nil
	}
	type fields Mode
	return json.Unmarshal(data, (*fields)(m))
}

// A ModelName is written as --model takes it, or as pi's {"provider", "id"}.
type ModelName string

// UnmarshalJSON reads either form.
func (n *ModelName) UnmarshalJSON(data []byte) error {
	var ref struct{ Provider, ID string }
	if json.Unmarshal(data, &ref) != nil {
		return json.Unmarshal(data, (*string)(n))
	}
	*n = ModelName(ref.Provider + "/" + ref.ID)
	return nil
}

// Mode returns the named mode as c sets it, or else as pi's deliberate.json
// does. Its Model is the one for the given seat, thinking level included, and is
// empty if the user has chosen none.
func (c Config) Mode(name, seatName string) (Mode, error) {
	layers := c.layers(name, seatName, "")
	if own := *c.slot(name); own != nil {
		mode := c.merge(append([]Mode{*own}, layers...))
		mode.Source, _ = Path() // c was read from there
		return mode, nil
	}
	theirs, err := piMode(name)
	mode := c.merge(append(layers, theirs))
	mode.Source = theirs.Source
	return mode, err
}

// ModelFor returns the model of a seat, or "" if the user has chosen none.
func (c Config) ModelFor(protocol, seat, tier string) string {
	return string(c.merge(c.layers(protocol, seat, tier)).Model)
}

// ToolsFor returns the tools to which a seat is limited, or nil if it is not.
func (c Config) ToolsFor(protocol, seat, tier string) []string {
	return c.merge(c.layers(protocol, seat, tier)).Tools
}

// layers returns what is set for a seat, the most particular first.
func (c Config) layers(protocol, seat, tier string) []Mode {
	return []Mode{c.Seats[protocol+"."+seat], c.Seats[seat], c.Seats[protocol], c.Tiers[tier]}
}

// merge takes each field from the first layer that sets it, the default model
// being the last. A level in a model's name goes with that model alone.
func (c Config) merge(layers []Mode) (m Mode) {
	var model string
	for _, l := range append(layers, Mode{Model: ModelName(c.Model)}) {
		if model == "" {
			var level seat.Thinking
			model, level = seat.CutThinking(string(l.Model))
			m.Thinking = cmp.Or(m.Thinking, level)
		}
		m.Thinking, m.Path = cmp.Or(m.Thinking, l.Thinking), cmp.Or(m.Path, l.Path)
		if len(m.Tools) == 0 {
			m.Tools = l.Tools
		}
	}
	if id, ok := strings.CutPrefix(model, "google/"); ok && c.Providers["google"] == (Provider{}) {
		model = "gemini/" + id // the first is pi's name for it
	}
	if m.Thinking != "" && model != "" && model != journal.Host {
		model += "@" + string(m.Thinking)
	}
	m.Model = ModelName(model)
	return m
}

// SetMode replaces the named mode. With nil, c no longer sets it.
func (c *Config) SetMode(name string, mode *Mode) { *c.slot(name) = mode }

func (c *Config) slot(name string) **Mode {
	if name == Plan {
		return &c.Plan
	}
	return &c.Advise
}

// piMode reads a mode from pi's deliberate.json. Under pi, which marks the
// programs that it starts, its model is seated on pi's own login.
func piMode(name string) (Mode, error) {
	dir, err := ExpandHome(cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent"))
	if err != nil {
		return Mode{}, nil //nolint:nilerr // With no home there is no file.
	}
	path := filepath.Join(dir, "deliberate.json")
	pi, err := load(path, piFile)
	mode := *pi.slot(name)
	if mode == nil {
		return Mode{}, err
	}
	if mode.Source = path; mode.Model != "" && os.Getenv("PI_CODING_AGENT") != "" {
		mode.Model = "pi/" + mode.Model
	}
	return *mode, nil
}

// ExpandHome puts the home folder in place of a leading ~.
func ExpandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, path[1:]), err
}
