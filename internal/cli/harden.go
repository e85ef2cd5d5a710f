package cli

import (
	"context"

	"github.com/spf13/cobra"

	"deliberate/internal/convene"
	"deliberate/internal/protocol/harden"
)

func (a *app) harden() *cobra.Command {
	var g convene.Gating
	a.protocols = append(a.protocols, harden.Protocol)
	prepare := func(ctx context.Context, o convene.Revision) (*convene.Convened, error) {
		return convene.Harden(ctx, o, g)
	}
	cmd := a.revising(prepare, &cobra.Command{
		Use:   "harden PLAN",
		Short: "Revise, validate, settle and mend a plan, then ask you",
		Long: `Revise a plan, have skeptics attack the revision, settle their lone findings, and fold
the fixes in. The run ends with one diff and exit 4, and the plan is untouched until
you accept it with decide.`,
		Example: `  deliberate harden plan.md --model anthropic/claude-sonnet-5-5
  deliberate decide --reject E3 --because "the window exists after all"
  deliberate decide --accept PLAN`,
	})
	registerGating(cmd.Flags(), &g)
	return cmd
}
