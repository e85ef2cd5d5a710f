package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"deliberate/internal/hint"
	"deliberate/internal/journal"
)

var defaultSettings = journal.Settings{Budget: journal.Budget{Dollars: 10}, Timeout: 15 * time.Minute}

// settingFlags are the flags that both a new run and `resume` take.
type settingFlags struct {
	model, budget string
	seats         []string
	timeout       time.Duration
}

func (f *settingFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.model, "model", "", "the `MODEL` for every seat: anthropic/ID, openai/ID, gemini/ID, ollama/ID, claude-code, codex, gemini-cli, pi, local or host; add @high or another level to set its thinking")
	flags.StringArrayVar(&f.seats, "seat", nil, "the model for one seat, as `NAME=MODEL`; repeatable")
	flags.StringVar(&f.budget, "budget", "", "the `AMOUNT` that the whole run may spend: dollars (2.50) or tokens (500k) (default 10)")
	flags.DurationVar(&f.timeout, "timeout", 0, "the limit on one model call (default 15m)")
}

// settings returns s with the flags applied, and checks the names of its models.
func (a *app) settings(f settingFlags, s journal.Settings) (_ journal.Settings, err error) {
	s.Seats = maps.Clone(s.Seats)
	if f.model != "" || s.Seats == nil {
		s.Model, s.Seats = cmp.Or(f.model, s.Model), map[string]string{}
	}
	for _, pair := range f.seats {
		name, model, _ := strings.Cut(pair, "=")
		if name == "" || model == "" {
			return s, fmt.Errorf("--seat %s is not of the form NAME=MODEL", pair)
		}
		s.Seats[name] = model
	}
	for _, model := range append(slices.Sorted(maps.Values(s.Seats)), s.Model) {
		if model != "" && err == nil {
			err = a.roster.Check(model)
		}
	}
	if f.budget != "" && err == nil {
		s.Budget, err = parseBudget(f.budget)
	}
	if f.timeout < 0 {
		return s, errors.New("--timeout is negative")
	}
	s.Timeout = cmp.Or(f.timeout, s.Timeout)
	return s, err
}

var budgetForm = regexp.MustCompile(`^(?:\$?(\d*\.?\d+) ?(?:usd)?|(\d*\.?\d+) ?(k|m|k? ?tokens|m ?tokens))$`)

func parseBudget(text string) (b journal.Budget, err error) {
	if m := budgetForm.FindStringSubmatch(strings.ToLower(text)); m != nil {
		amount, _ := strconv.ParseFloat(m[1]+m[2], 64) // the pattern admits only numbers
		if m[3] == "" {
			b = journal.Budget{Dollars: amount, Strict: true}
		} else {
			b.Tokens = int(min(amount*map[byte]float64{'k': 1e3, 'm': 1e6, 't': 1}[m[3][0]], 1<<31-1))
		}
	}
	if b.Dollars == 0 && b.Tokens == 0 {
		return b, hint.With(fmt.Errorf("--budget %s is not an amount above zero", text),
			"give dollars, such as 2.50, or tokens, such as 500k")
	}
	return b, nil
}

// equip takes from each seat the tools that the config does not give it.
func (a *app) equip(start *journal.Start) {
	for i, s := range start.Seats {
		if given := a.config.ToolsFor(start.Protocol, s.Name, s.Tier); len(given) > 0 {
			start.Seats[i].Tools = slices.DeleteFunc(slices.Clone(s.Tools), func(name string) bool { return !slices.Contains(given, name) })
		}
	}
}
