package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"deliberate/internal/config"
	"deliberate/internal/convene"
	"deliberate/internal/journal"
	"deliberate/internal/roster"
	"deliberate/internal/seat"
)

// A consultation is one call of `advise` or `plan`. The command's name is its mode.
type consultation struct {
	*app
	cmd     *cobra.Command
	seat    string
	convene func(context.Context, convene.Consultation) (*convene.Convened, error)

	flags            startFlags
	options          convene.Consultation
	out              string
	onlyReport, save bool

	mode    config.Mode
	invalid error // what is wrong with the config
	state   preparation
}

// A preparation is what --prepare reports.
type preparation struct {
	Mode string `json:"mode"`
	roster.Readiness
	Model    string        `json:"model,omitempty"` // as --model takes it
	Thinking seat.Thinking `json:"thinking,omitempty"`
	Tools    []string      `json:"tools,omitempty"`
	Path     string        `json:"path,omitempty"`
	Config   string        `json:"config,omitempty"` // the file that set the mode
	Notes    []string      `json:"notes,omitempty"`
	Ways     []way         `json:"options,omitempty"`
}

const invalidConfig = "invalid-config"

func (c *consultation) register() {
	flags := c.cmd.Flags()
	flags.SortFlags = false
	c.flags.register(flags, &c.options.Options)
	flags.Lookup("yes").Hidden = true // there is no panel to take
	flags.BoolVar(&c.onlyReport, "prepare", false, "only report whether the seat is ready, which costs a 16-token call")
	flags.BoolVar(&c.save, "save", false, "keep the model as this command's own, once it is ready")
	c.cmd.MarkFlagsMutuallyExclusive("prepare", "dry-run")
	// Here a bad config is a state to report, like any other.
	c.cmd.PersistentPreRun = func(*cobra.Command, []string) { c.invalid = c.setUp() }
	c.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.options.Project, c.options.Stdin, c.options.Text = c.project, c.stdin, strings.Join(args, " ")
		return c.run(cmd.Context())
	}
}

func (c *consultation) run(ctx context.Context) error {
	settings, err := c.resolve(ctx)
	switch {
	case err != nil:
		return err
	case c.onlyReport:
		return c.report(ctx)
	case c.state.Reason == invalidConfig:
		c.refuse()
		return nil
	}
	convened, err := c.convene(ctx, c.options)
	if err != nil {
		return err
	}
	c.stderr.Line("Project: %s", c.project)
	for _, line := range convened.Lines {
		c.stderr.Line("%s", line)
	}
	if convened.Start.Settings = settings; c.flags.dryRun {
		convened.Start.Artifact.Path = "the request" // the preview's name for what is sent
		return c.preview(convened.Start)
	}
	if seated, err := c.fill(ctx); !seated {
		return err
	}
	convened.Start.Settings.Model = c.state.Model
	c.stderr.Line("Seat: %s (%s)", c.seat, c.state.Model)

	s, err := c.engine.Begin(ctx, c.project, convened.Topic, convened.Start)
	if err != nil {
		return err
	}
	defer s.Close()
	c.stderr.Line("Run: %s", s.Log().ID())
	return c.finish(ctx, s, s.Drive)
}

// resolve settles all that can be known without reaching a model.
func (c *consultation) resolve(ctx context.Context) (s journal.Settings, err error) {
	name := c.cmd.Name()
	c.state.Mode = name
	if c.invalid == nil {
		c.mode, c.invalid = c.config.Mode(name, c.seat)
	}
	if c.invalid != nil {
		c.state.Readiness = roster.Readiness{Status: roster.Unconfigured, Reason: invalidConfig, Cause: c.invalid.Error()}
		return s, nil //nolint:nilerr // It is in the state.
	}
	if s, err = c.settings(c.flags.settingFlags, defaultSettings); err != nil {
		return s, err
	}
	for named := range s.Seats {
		if err := journal.HasSeat([]journal.Seat{{Name: c.seat}}, named); err != nil {
			return s, err
		}
	}
	s.Model, s.Seats = cmp.Or(s.ModelOf(c.seat), string(c.mode.Model)), nil

	o := &c.options
	o.Tools, o.Notes = convene.Tools(ctx, name, c.mode.Tools)
	if s.Model == journal.Host { // it brings its own tools
		o.Notes = nil
	}
	if name == config.Plan {
		o.Path, err = convene.PlanPath(c.project, c.out, o.Milestone, c.mode.Path)
	}
	c.state = preparation{Mode: name, Model: s.Model, Tools: o.Tools, Path: o.Path, Config: c.mode.Source, Notes: o.Notes}
	return s, err
}

// prepare finds out whether the model in the state can sit.
func (c *consultation) prepare(ctx context.Context) error {
	s := &c.state
	_, s.Thinking = seat.CutThinking(s.Model)
	switch {
	case s.Reason == invalidConfig:
	case s.Model == "" && s.Config == "":
		s.Readiness = roster.Readiness{Status: roster.Unconfigured, Reason: "missing-config", Cause: "no model is chosen"}
	case len(s.Tools) == 0 && s.Model != journal.Host:
		s.Readiness = roster.Readiness{Status: roster.DependencyMissing, Reason: "missing", Cause: "the seat would have no tool. " + strings.Join(s.Notes, " ")}
	case s.Model == "":
		s.Readiness = roster.Readiness{Status: roster.ModelUnavailable, Reason: "missing-model", Cause: s.Config + " names no model for " + s.Mode}
	default:
		s.Readiness = c.roster.Prepare(ctx, s.Model)
	}
	if s.Status == roster.Ready && c.save {
		mode := c.mode
		mode.Model, mode.Thinking = config.ModelName(s.Model), ""
		c.config.SetMode(s.Mode, &mode)
		c.stderr.Line("Saving %s as the model for %s.", s.Model, s.Mode)
		return errors.Join(c.config.Save(), ctx.Err())
	}
	return ctx.Err()
}

func (c *consultation) report(ctx context.Context) error {
	if err := c.prepare(ctx); err != nil {
		return err
	}
	s := &c.state
	if s.Status != roster.Ready {
		s.Ways = c.ways(c.again())
	}
	if c.json {
		c.stdout.JSON(s)
		return nil
	}
	c.stdout.Line("%s: %s", s.Status, cmp.Or(s.Cause, s.Model))
	for _, row := range [][2]string{{"Tools", strings.Join(s.Tools, ", ")}, {"Plan", s.Path}, {"Config", s.Config}, {"Note", strings.Join(s.Notes, " ")}} {
		if row[1] != "" {
			c.stdout.Line("%s: %s", row[0], row[1])
		}
	}
	printWays(c.stdout, s.Ways)
	return nil
}
