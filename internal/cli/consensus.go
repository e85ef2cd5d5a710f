package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"deliberate/internal/convene"
	"deliberate/internal/protocol/consensus"
)

func (a *app) consensus() *cobra.Command {
	var (
		f startFlags
		o convene.ConsensusOptions
	)
	a.protocols = append(a.protocols, consensus.Protocol)
	cmd := &cobra.Command{
		Use:     "consensus TASK",
		Aliases: []string{"ralplan"},
		Short:   "Plan a task with a planner, an architect and a critic",
		Long: `Plan a task with a planner, an architect and a critic, until the critic approves or
five iterations have passed. The plan and its decision record go to docs/plans/.
TASK is the text itself, a .md or .txt file, or - for stdin.`,
		Example: `  deliberate consensus "retry failed jobs three times" --model anthropic/claude-sonnet-5-5
  deliberate consensus task.md --deliberate --blind-critic --seat critic=local`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Task = strings.Join(args, " ")
			return a.start(cmd.Context(), f, &o.Options, func() (*convene.Convened, error) { return convene.Consensus(cmd.Context(), o) })
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&o.Deliberate, "deliberate", false, "require a pre-mortem and a test plan, for risky work")
	flags.BoolVar(&o.BlindCritic, "blind-critic", false, "keep the architect's reviews from the critic")
	flags.StringVar(&o.Agent, "agent", "claude", "your coding agent's `COMMAND`, for the hand-off that is printed")
	f.register(flags, &o.Options)
	hide(flags, "no-apply", "yes")
	return cmd
}
