package cli

import (
	"github.com/spf13/cobra"

	"deliberate/internal/convene"
	"deliberate/internal/protocol/settle"
)

func (a *app) settle() *cobra.Command {
	var (
		f startFlags
		o convene.Settlement
	)
	a.protocols = append(a.protocols, settle.Protocol)
	cmd := &cobra.Command{
		Use:   "settle PLAN",
		Short: "Argue the findings that the last validation left unconfirmed",
		Long: `Have two seats argue the findings that the last validation of a plan or a spec left
unconfirmed, from evidence and in two rounds at most. Nothing is edited.`,
		Example: "  deliberate settle plan.md --model anthropic/claude-sonnet-5-5",
		Args:    onePlan,
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Plan = args[0]
			return a.start(cmd.Context(), f, &o.Options, func() (*convene.Convened, error) { return convene.Settle(o) })
		},
	}
	registerPlanned(cmd, &o.Planned)
	registerFailOn(cmd.Flags(), &o.FailOn)
	f.register(cmd.Flags(), &o.Options)
	hide(cmd.Flags(), "no-apply", "yes")
	return cmd
}
