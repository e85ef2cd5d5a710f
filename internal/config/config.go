// Package config reads and writes the user's settings.
//
// Endpoints and keys come only from here and from the environment, never from
// a repository.
package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"deliberate/internal/doc"
	"deliberate/internal/hint"
	"deliberate/internal/price"
	"deliberate/internal/seat"
)

// Version is the format that this release writes, and the newest that it reads.
const Version = 1

// Config is the content of the user's config file.
type Config struct {
	Version int `json:"version,omitempty"`
	// Model fills every seat that no flag fills.
	Model string `json:"model,omitempty"`
	// Seats and Tiers are exceptions to Model. A key of Seats is a protocol, a
	// seat's name, or both as "validate.skeptic-1".
	Seats map[string]string `json:"seats,omitempty"`
	Tiers map[string]string `json:"tiers,omitempty"`
	// Advise and Plan set up those commands; see [Config.Mode].
	Advise *Mode `json:"advise,omitempty"`
	Plan   *Mode `json:"plan,omitempty"`
	// Providers names endpoints that speak Chat Completions.
	Providers map[string]Provider `json:"providers,omitempty"`
	// Prices add to the list prices, or replace them.
	Prices price.Table `json:"prices,omitempty"`
}

// ModelFor returns the model that is set for this seat in particular, or "".
func (c Config) ModelFor(protocol, seat, tier string) string {
	return cmp.Or(c.Seats[protocol+"."+seat], c.Seats[seat], c.Seats[protocol], c.Tiers[tier])
}

// A Provider is a compatible endpoint.
type Provider struct {
	BaseURL string `json:"base_url"`
	// KeyVariable names the environment variable with its key, if it needs one.
	KeyVariable string `json:"api_key_env,omitempty"`
}

// Path returns where the config file is, or would be.
func Path() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "deliberate", "config.json"), err
}

// Load reads the config file strictly. A missing file is an empty config.
func Load() (Config, error) {
	path, err := Path()
	if err != nil {
		return Config{}, nil //nolint:nilerr // With no home there is no file.
	}
	return load(path, ownModes)
}

func load(path string, form shape) (Config, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	} else if err != nil {
		return Config{}, fmt.Errorf("read config: %w", err)
	}
	c, err := parse(data, form)
	if err != nil {
		return Config{}, hint.With(fmt.Errorf("read %s: %w", path, err), "mend or remove that file")
	}
	return c, nil
}

func parse(data []byte, form shape) (c Config, err error) {
	text, _, err := doc.Decode(data)
	if err != nil || strings.TrimSpace(text) == "" {
		return c, err
	}
	var loose any // if that is no JSON, the decoder says where
	if json.Unmarshal([]byte(text), &loose) == nil {
		if err := form("", loose); err != nil {
			return c, err
		}
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&c)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return c, fmt.Errorf("line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return c, fmt.Errorf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	switch {
	case c.Version > Version:
		return c, fmt.Errorf("format %d is newer than this release", c.Version)
	case err != nil:
		return c, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return c, errors.New("there is more after the closing brace")
	}
	return c, c.validate()
}

func (c Config) validate() error {
	for name, p := range c.Providers {
		if err := seat.CheckURL(p.BaseURL); err != nil {
			return fmt.Errorf("providers.%s.base_url: %w", name, err)
		}
	}
	for model, p := range c.Prices {
		if min(p.Input, p.Output, p.CacheRead, p.CacheWrite) < 0 {
			return fmt.Errorf("prices.%s: a price is negative", model)
		}
	}
	return nil
}

// Save replaces the config file atomically.
func (c Config) Save() error {
	path, err := Path()
	if err != nil {
		return fmt.Errorf("save config: %w", err)
	}
	c.Version = Version
	data, err := json.MarshalIndent(c, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = atomic.WriteFile(path, bytes.NewReader(append(data, '\n')))
	}
	if err != nil {
		return fmt.Errorf("save config: %w", err)
	}
	return nil
}
