package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"deliberate/internal/convene"
	"deliberate/internal/protocol/validate"
	"deliberate/internal/run"
)

func (a *app) validate() *cobra.Command {
	var (
		f startFlags
		o convene.Validation
	)
	a.protocols = append(a.protocols, validate.Protocol)
	cmd := &cobra.Command{
		Use:   "validate [PLAN]",
		Short: "Have three skeptics attack a plan, a spec or a diff",
		Long: `Have three blind skeptics predict where a plan or a spec fails, or attack the code
written for it. Findings rest on checked evidence, and nothing is edited. A second
validation says which of them are fixed, still open or new.`,
		Example: `  deliberate validate plan.md --model anthropic/claude-sonnet-5-5
  deliberate validate spec.md --as spec --gate any-one
  deliberate validate plan.md --diff main...HEAD --fail-on medium`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				o.Plan = args[0]
			}
			switch {
			case o.Diff == "" && cmd.Flags().Changed("diff"):
				return errors.New("--diff is empty; give a range of commits, such as main...HEAD")
			case o.Plan == "" && o.Diff == "":
				return errors.New("name a plan, or give a range of commits with --diff")
			case o.Diff == "" && len(o.Claims) > 0:
				return errors.New("--claim is about a diff, and needs --diff")
			case slices.ContainsFunc(o.Claims, run.Blank):
				return errors.New("--claim is empty")
			}
			return a.start(cmd.Context(), f, &o.Options, func() (*convene.Convened, error) { return convene.Validate(cmd.Context(), o) })
		},
	}
	flags := cmd.Flags()
	registerPlanned(cmd, &o.Planned)
	flags.StringVar(&o.Diff, "diff", "", "attack the code in a `RANGE` of commits, such as main...HEAD")
	flags.StringArrayVar(&o.Claims, "claim", nil, "`TEXT` that the diff is said to make true, to be refuted; repeatable")
	registerGating(flags, &o.Gating)
	flags.BoolVar(&o.Fresh, "fresh", false, "do not compare with the last validation")
	flags.Var(&a.format, "format", formatUsage)
	f.register(flags, &o.Options)
	hide(flags, "no-apply", "yes")
	cmd.MarkFlagsMutuallyExclusive("as", "diff")
	return cmd
}

func registerGating(flags *pflag.FlagSet, g *convene.Gating) {
	flags.StringVar((*string)(&g.Gate), "gate", string(validate.Majority), "the `VOTES` that confirm a finding: 2-of-3, any-one or unanimous")
	registerFailOn(flags, &g.FailOn)
}

func registerFailOn(flags *pflag.FlagSet, level *validate.Severity) {
	flags.StringVar((*string)(level), "fail-on", string(validate.High), "the `SEVERITY` from which a finding means exit 1: low, medium, high, critical (code only) or never")
}

// hide keeps out of a command's help the shared flags that mean nothing to it.
func hide(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flags.Lookup(name).Hidden = true
	}
}
