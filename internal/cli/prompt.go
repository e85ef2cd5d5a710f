package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"deliberate/internal/config"
	"deliberate/internal/hint"
)

// interactive reports whether there is someone to answer a prompt.
func (a *app) interactive() bool { return isTerminal(a.stdin) && isTerminal(a.stderr.file) && !a.json }

// prompt reads a line from the terminal, which hands over one at a time. It
// returns false at the end of input or on a signal; the caller must then ask no
// more, because a read cannot be called off.
func (a *app) prompt(text string) (string, bool) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	a.stderr.Printf("%s", text)
	lines, scanned := bufio.NewScanner(a.stdin), make(chan bool, 1)
	go func() { scanned <- lines.Scan() }()
	select {
	case <-ctx.Done():
	case ok := <-scanned:
		if ok {
			return strings.TrimSpace(lines.Text()), true
		}
	}
	a.stderr.Line("")
	return "", false
}

// promptUntil asks again for as long as take refuses the answer.
func (a *app) promptUntil(text string, take func(answer string) error) bool {
	for {
		answer, ok := a.prompt(text)
		if !ok {
			return false
		}
		err := take(answer)
		if err == nil {
			return true
		}
		a.stderr.Line("%v", err)
	}
}

// pick returns the index of the label that the user chooses.
func (a *app) pick(question string, labels []string) (i int, ok bool) {
	a.stderr.Line("%s", question)
	for i, label := range labels {
		a.stderr.Line("  %d. %s", i+1, label)
	}
	ok = a.promptUntil("A number: ", func(answer string) error {
		if i, _ = strconv.Atoi(answer); i < 1 || i > len(labels) {
			return errors.New("that is not in the list")
		}
		return nil
	})
	return i - 1, ok
}

// pickModel asks for a model until it gets one, or input ends.
func (a *app) pickModel() (model string, ok bool) {
	offers := a.roster.Survey(context.Background())
	a.stderr.Line("Which model may read this code?")
	for i, o := range offers {
		a.stderr.Line("  %d. %-28s %s", i+1, o.Model, o.About)
	}
	ok = a.promptUntil("A number, or a model's name: ", func(answer string) error {
		model = answer
		if n, err := strconv.Atoi(answer); err == nil && 1 <= n && n <= len(offers) {
			model = offers[n-1].Model
		}
		if strings.HasSuffix(model, "/ID") {
			return errors.New("type " + model + ", with the model's own name in place of ID")
		}
		return a.roster.Check(model)
	})
	return model, ok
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
	_, err := config.Update(func(c *config.Config) error {
		return c.Set(config.Target{Kind: config.Default}, config.Mode{Model: config.ModelName(model)})
	})
	if err == nil {
		a.stderr.Line("Saved as your default; --model overrides it, and `%s` changes it.", a.commandLine("config"))
	}
	return model, err
}
