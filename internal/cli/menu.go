package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"deliberate/internal/engine"
	"deliberate/internal/journal"
	"deliberate/internal/roster"
)

// A way is one thing that the user can do about a seat that cannot be filled.
type way struct {
	ID      string `json:"id"`
	Label   string `json:"label"`
	Command string `json:"command,omitempty"`
}

const (
	skipWay        = "skip"
	seatWay        = "another-seat"
	reconfigureWay = "reconfigure"
	hostWay        = "host"
)

// ways returns the failure menu. Each command is base with a model added.
func (c *consultation) ways(base []string) []way {
	skip := way{skipWay, "Skip it", ""}
	if c.state.Reason == invalidConfig {
		return []way{skip, {reconfigureWay, "Mend or remove that file, then", c.commandLine(base...)}}
	}
	other := "MODEL"
	failed, _, _ := strings.Cut(c.state.Model, "/")
	for _, o := range slices.Backward(c.roster.Offers()) {
		if o.Model != journal.Host && !strings.HasSuffix(o.Model, "/ID") && !strings.HasPrefix(o.Model, failed+"/") && o.Model != failed {
			other = o.Model
		}
	}
	with := func(base []string, flags ...string) string {
		return c.commandLine(slices.Concat(base[:1], flags, base[1:])...)
	}
	return []way{
		skip,
		{seatWay, "Seat another model this once", with(base, "--model", other)},
		{reconfigureWay, "Reconfigure " + c.state.Mode, with([]string{c.state.Mode}, "--model", other, "--save", "--prepare")},
		{hostWay, "Let your coding agent do it", with(base, "--model", journal.Host)},
	}
}

// again returns this command's arguments, less those that choose a model.
func (c *consultation) again() []string {
	words := []string{c.cmd.Name()}
	c.cmd.Flags().Visit(func(f *pflag.Flag) {
		if !slices.Contains([]string{"model", "seat", "save"}, f.Name) {
			word := "--" + f.Name
			if value := f.Value.String(); value != f.NoOptDefVal {
				word += "=" + value
			}
			words = append(words, word)
		}
	})
	if text := c.options.Text; strings.HasPrefix(text, "-") {
		words = append(words, "--", text)
	} else if text != "" {
		words = append(words, text)
	}
	return words
}

func printWays(p *printer, ways []way) {
	for _, w := range ways {
		if w.Command == "" {
			p.Line("  %s: run nothing", w.Label)
		} else {
			p.Printf("  %s: %s\n", w.Label, w.Command)
		}
	}
}

// refuse reports a seat that is not ready, with the menu as commands.
func (c *consultation) refuse() {
	s := &c.state
	c.exit, s.Ways = exitUsage, c.ways(c.again())
	problem := fmt.Sprintf("%s: %s", s.Status, s.Cause)
	c.stderr.Line("deliberate: %s", problem)
	if s.Model == "" && s.Reason != invalidConfig {
		c.stderr.Printf("hint: %s\n", c.roster.Advice())
	}
	c.stderr.Line("Nothing was run. You can:")
	printWays(c.stderr, s.Ways)
	if c.json {
		c.stdout.JSON(struct {
			preparation
			Error string `json:"error"`
		}{*s, problem})
	}
}

// fill prepares the seat, and reports whether it is ready. Only the user's
// answer to the menu puts another model in it.
func (c *consultation) fill(ctx context.Context) (bool, error) {
	for {
		switch err := c.prepare(ctx); {
		case err != nil || c.state.Status == roster.Ready:
			return err == nil, err
		case !c.interactive():
			c.refuse()
			return false, nil
		}
		c.stderr.Line("%s: %s", c.state.Status, c.state.Cause)
		if !c.ask() {
			c.exit = exitUsage
			return false, nil
		}
	}
}

// ask puts the menu to a terminal, and reports whether a model was chosen.
func (c *consultation) ask() bool {
	ways := c.ways(c.again())
	for i, w := range ways {
		c.stderr.Line("  %d. %s", i+1, w.Label)
	}
	for {
		line, ok := c.prompt("A number: ")
		n, _ := strconv.Atoi(line)
		switch {
		case ok && (n < 1 || n > len(ways)):
			continue
		case !ok || ways[n-1].ID == skipWay:
			return false
		case ways[n-1].ID == hostWay:
			c.state.Model, c.save = journal.Host, false
			return true
		}
		c.save = ways[n-1].ID == reconfigureWay
		c.state.Model, ok = c.pickModel()
		return ok
	}
}

// finish shows where drive leaves the run. If its seat
// failed, the same menu follows, and continues the same run.
func (c *consultation) finish(ctx context.Context, s *engine.Session, drive func(context.Context) error) error {
	interrupted, err := c.watch(ctx, s, drive)
	if err != nil {
		return err
	}
	c.exit = exitOK
	log := s.Log()
	if err := c.conclude(log); err != nil || c.exit != exitInconclusive || interrupted {
		return err
	}
	if !c.interactive() {
		c.stderr.Line("Or:")
		printWays(c.stderr, c.ways([]string{"resume", c.ref(log)}))
		return nil
	}
	if !c.ask() {
		return nil
	}
	if seated, err := c.fill(ctx); !seated {
		c.exit = exitInconclusive
		return err
	}
	settings := log.Settings
	settings.Model = c.state.Model
	return c.finish(ctx, s, func(ctx context.Context) error { return s.Resume(ctx, settings) })
}
