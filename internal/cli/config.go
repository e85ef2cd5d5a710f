package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"deliberate/internal/config"
	"deliberate/internal/convene"
	"deliberate/internal/hint"
	"deliberate/internal/seat"
	"deliberate/internal/tool"
)

func (a *app) configure() *cobra.Command {
	var (
		where targetFlags
		given config.Mode
	)
	cmd := &cobra.Command{
		Use:   "config [default | advise | plan]",
		Short: "Choose the model, thinking level and tools of a mode, a seat or a tier",
		Long: `Choose the model, thinking level and tools of a mode, a seat or a tier. With no value given,
a terminal gets a menu. A flag changes only its own value, and an empty one removes it.`,
		Example: `  deliberate config --model claude-code
  deliberate config plan --model openai/gpt-6-sol --thinking high --path docs/PLAN.md
  deliberate config --seat revise.delivery --tools read,grep
  deliberate config clear --tier reasoning`,
		ValidArgs: namedTargets,
		Args:      cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, named, err := where.target(cmd, args)
			switch {
			case err != nil:
				return err
			case slices.ContainsFunc([]string{"model", "thinking", "tools", "path"}, cmd.Flags().Changed):
				return a.setConfig(t, given, cmd.Flags().Changed)
			case !a.interactive() && named:
				return fmt.Errorf("there is no terminal for a menu; set %s with --model, --thinking or --tools", t)
			case !a.interactive():
				return a.printConfig()
			case named:
				return a.askSetting(t)
			}
			return a.configMenu()
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	where.register(flags)
	flags.StringVar((*string)(&given.Model), "model", "", "the `MODEL`, as any other command takes it")
	flags.StringVar((*string)(&given.Thinking), "thinking", "", "the `LEVEL`: off, minimal, low, medium, high, xhigh or max")
	flags.StringSliceVar(&given.Tools, "tools", nil, "only these tools, by `NAME`")
	flags.StringVar(&given.Path, "path", "", "the `FILE` in which plan saves")
	cmd.AddCommand(a.clearCommand(), &cobra.Command{
		Use: "status", Short: "Show what is set, and in which file", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.printConfig() },
	})
	return cmd
}

func (a *app) clearCommand() *cobra.Command {
	var where targetFlags
	cmd := &cobra.Command{
		Use:       "clear [default | advise | plan]",
		Short:     "Remove one mode, seat or tier, and keep the rest",
		ValidArgs: namedTargets,
		Args:      cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch t, named, err := where.target(cmd, args); {
			case err != nil:
				return err
			case named:
				return a.clearConfig(t)
			case a.interactive():
				return a.askClear()
			}
			return errors.New("say what to clear: default, advise, plan, --seat NAME or --tier NAME")
		},
	}
	where.register(cmd.Flags())
	return cmd
}

var namedTargets = []string{config.Default, config.Advise, config.Plan}

type targetFlags struct{ seat, tier string }

func (f *targetFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.seat, config.Seat, "", "a seat, as `NAME`, PROTOCOL.NAME, or PROTOCOL for all of its seats")
	flags.StringVar(&f.tier, config.Tier, "", "a `TIER`: "+strings.Join(config.Tiers, " or "))
}

// target returns what the command line names, or else the default.
func (f targetFlags) target(cmd *cobra.Command, args []string) (_ config.Target, named bool, _ error) {
	var all []config.Target
	for _, arg := range args {
		if !slices.Contains(namedTargets, arg) {
			return config.Target{}, false, fmt.Errorf("%q is none of %s", arg, strings.Join(namedTargets, ", "))
		}
		all = append(all, config.Target{Kind: arg})
	}
	for _, t := range []config.Target{{Kind: config.Seat, Name: f.seat}, {Kind: config.Tier, Name: f.tier}} {
		if cmd.Flags().Changed(t.Kind) {
			if err := checkTarget(t); err != nil {
				return t, false, err
			}
			all = append(all, t)
		}
	}
	if len(all) > 1 {
		return all[0], false, fmt.Errorf("%s and %s are both named; give one at a time", all[0], all[1])
	}
	return append(all, config.Target{Kind: config.Default})[0], len(all) == 1, nil
}

func checkTarget(t config.Target) error {
	if t.Kind == config.Tier && !slices.Contains(config.Tiers, t.Name) {
		return fmt.Errorf("%q is no tier; use %s", t.Name, strings.Join(config.Tiers, " or "))
	}
	if t.Name == "" || strings.ContainsAny(t.Name, "= ") {
		return fmt.Errorf("%q is no seat; give its name alone, as in revise.delivery", t.Name)
	}
	return nil
}

// setConfig saves those values of given that changed reports.
func (a *app) setConfig(t config.Target, given config.Mode, changed func(flag string) bool) error {
	if err := a.checkSetting(t, given); err != nil {
		return err
	}
	return a.updateConfig(func(c *config.Config) error {
		m := c.Get(t)
		if changed("model") {
			m.Model = given.Model
		}
		if changed("thinking") { // a level in the name would win over it
			model, _ := seat.CutThinking(string(m.Model))
			m.Model, m.Thinking = config.ModelName(model), given.Thinking
		}
		if changed("tools") {
			m.Tools = given.Tools
		}
		if changed("path") {
			m.Path = given.Path
		}
		return c.Set(t, m)
	})
}

func (a *app) checkSetting(t config.Target, m config.Mode) (err error) {
	for _, name := range m.Tools {
		if allowed := allowedTools(t); !slices.Contains(allowed, name) {
			return fmt.Errorf("%s cannot have the tool %q; choose among %s", t, name, strings.Join(allowed, ", "))
		}
	}
	if m.Thinking != "" {
		err = m.Thinking.Check()
	}
	if m.Model != "" && err == nil {
		err = a.roster.Check(string(m.Model))
	}
	if m.Path != "" && err == nil {
		if _, err = convene.PlanPath(a.project, m.Path, "", ""); err != nil {
			err = hint.With(err, "name a file")
		}
	}
	return err
}

func allowedTools(t config.Target) []string {
	if t.IsMode() {
		return convene.Allowlists[t.Kind]
	}
	return tool.Reading
}

func (a *app) clearConfig(t config.Target) error {
	return a.updateConfig(func(c *config.Config) error {
		if !slices.Contains(c.Targets(), t) {
			return hint.With(fmt.Errorf("%s is not set", t), "see what is with: %s", a.commandLine("config", "status"))
		}
		c.Clear(t)
		return nil
	})
}

func (a *app) updateConfig(change func(*config.Config) error) (err error) {
	if a.config, err = config.Update(change); err != nil {
		return err
	}
	return a.printConfig()
}
