package cli

import (
	"bufio"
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
	flags.StringVar(&f.model, "model", "", "the `MODEL` for every seat: anthropic/ID, openai/ID, gemini/ID, ollama/ID, local or host; add @high or another level to set its thinking")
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

// chooseModel settles the model of the seats that have none. Code goes only to
// a model that the user chose, so a script gets an error in place of a default.
func (a *app) chooseModel() (string, error) {
	if !a.interactive() {
		return "", hint.With(errors.New("no model is chosen"), "%s", a.roster.Advice())
	}
	model, ok := a.pickModel()
	if !ok {
		return "", hint.With(errors.New("no model is chosen"), "pass --model")
	}
	a.config.Model = model
	a.stderr.Line("Saved as your default; --model overrides it.")
	return model, a.config.Save()
}

// interactive reports whether there is someone to answer a prompt.
func (a *app) interactive() bool { return isTerminal(a.stdin) && isTerminal(a.stderr.file) && !a.json }

// prompt reads a line from the terminal, which hands over one at a time. It
// returns false at the end of input.
func (a *app) prompt(text string) (string, bool) {
	a.stderr.Printf("%s", text)
	lines := bufio.NewScanner(a.stdin)
	ok := lines.Scan()
	return strings.TrimSpace(lines.Text()), ok
}

// pickModel asks for a model until it gets one, or input ends.
func (a *app) pickModel() (string, bool) {
	offers := a.roster.Offers()
	a.stderr.Line("Which model may read this code?")
	for i, o := range offers {
		a.stderr.Line("  %d. %-28s %s", i+1, o.Model, o.About)
	}
	for {
		model, ok := a.prompt("A number, or a model's name: ")
		if n, err := strconv.Atoi(model); err == nil && 1 <= n && n <= len(offers) {
			model = offers[n-1].Model
		}
		if !ok || !strings.HasSuffix(model, "/ID") && a.roster.Check(model) == nil {
			return model, ok
		}
		a.stderr.Line("Type the whole name, such as ollama/qwen3:4b.")
	}
}
