package config

import (
	"errors"
	"maps"
	"slices"
)

// A Target is one entry of the config that names a model.
type Target struct {
	Kind string `json:"kind"`
	Name string `json:"name,omitempty"` // of a seat or a tier
}

// The kinds of [Target] besides [Advise] and [Plan].
const (
	Default = "default"
	Seat    = "seat"
	Tier    = "tier"
)

// Tiers are the classes of model that a protocol can ask for.
var Tiers = []string{"standard", "reasoning"}

func (t Target) String() string {
	if t.Name == "" {
		return t.Kind
	}
	return t.Kind + " " + t.Name
}

// IsMode reports whether t is `advise` or `plan`.
func (t Target) IsMode() bool { return t.Kind == Advise || t.Kind == Plan }

// Targets returns the default and the modes, then the seats and tiers that c sets.
func (c Config) Targets() []Target {
	all := []Target{{Kind: Default}, {Kind: Advise}, {Kind: Plan}}
	for _, kind := range []string{Seat, Tier} {
		for _, name := range slices.Sorted(maps.Keys(*c.table(kind))) {
			all = append(all, Target{kind, name})
		}
	}
	return all
}

func (c *Config) table(kind string) *map[string]Mode {
	if kind == Tier {
		return &c.Tiers
	}
	return &c.Seats
}

// Get returns what is written for t, with nothing inherited. For a mode that c
// does not set, that is what pi's file says if it is valid.
func (c Config) Get(t Target) Mode {
	switch {
	case t.Kind == Default:
		return Mode{Model: ModelName(c.Model)}
	case !t.IsMode():
		return (*c.table(t.Kind))[t.Name]
	case *c.slot(t.Kind) != nil:
		return **c.slot(t.Kind)
	}
	theirs, _ := piMode(t.Kind) // [Config.Mode] reports a fault
	return theirs
}

// Set replaces what is written for t.
func (c *Config) Set(t Target, m Mode) error {
	switch {
	case m.Path != "" && t.Kind != Plan:
		return errors.New("only plan has a path")
	case t.Kind == Default && len(m.Tools) > 0:
		return errors.New("tools are set for a mode, a seat or a tier, and have no default")
	case t.Kind == Default && m.Model == "" && m.Thinking != "":
		return errors.New("the default takes a thinking level only with a model")
	case t.Kind == Default:
		c.Model = string(Config{Providers: c.Providers}.merge([]Mode{m}).Model)
	case t.IsMode():
		c.SetMode(t.Kind, &m)
	default:
		table := c.table(t.Kind)
		if *table == nil {
			*table = map[string]Mode{}
		}
		(*table)[t.Name] = m
	}
	return nil
}

// Clear removes what is written for t, and nothing else. Pi's file is never
// changed, so a mode that it would supply is left empty here, which hides it.
func (c *Config) Clear(t Target) {
	switch {
	case t.Kind == Default:
		c.Model = ""
	case t.IsMode():
		c.SetMode(t.Kind, nil)
		if theirs, err := piMode(t.Kind); err != nil || theirs.Source != "" {
			c.SetMode(t.Kind, &Mode{})
		}
	default:
		delete(*c.table(t.Kind), t.Name)
	}
}
