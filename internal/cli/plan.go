package cli

import (
	"github.com/spf13/cobra"

	"deliberate/internal/convene"
	"deliberate/internal/protocol/plan"
)

func (a *app) plan() *cobra.Command {
	a.protocols = append(a.protocols, plan.Protocol)
	c := &consultation{app: a, seat: plan.Seat, convene: convene.Plan, cmd: &cobra.Command{
		Use:   "plan [TASK]",
		Short: "Have one read-only seat research a task and write its plan",
		Long: `Have one read-only seat research a task and write its plan, with checked evidence for what
it says about the code. A plan that is already at the path is kept as an earlier version.
TASK may be left out with --context, or when the milestone has a spec.md; - reads it from stdin.`,
		Example: `  deliberate plan "retry failed jobs three times" --model anthropic/claude-sonnet-5-5@high
  deliberate plan --context chat.md --out docs/retries.md
  deliberate plan --milestone job-retries`,
	}}
	flags := c.cmd.Flags()
	flags.StringVar(&c.out, "out", "", "save the plan as `FILE` (default: the config's path, else PLAN.md)")
	flags.StringVar(&c.options.Milestone, "milestone", "", "write parallel groups of tasks to plans/active_milestones/`NAME`/plan.md")
	c.register()
	flags.Lookup("no-apply").Usage = "leave the plan in .deliberate/, and the path as it is"
	return c.cmd
}
