package cli

import (
	"github.com/spf13/cobra"

	"deliberate/internal/convene"
	"deliberate/internal/protocol/advise"
)

func (a *app) advise() *cobra.Command {
	a.protocols = append(a.protocols, advise.Protocol)
	c := &consultation{app: a, seat: advise.Seat, convene: convene.Advise, cmd: &cobra.Command{
		Use:   "advise [QUESTION]",
		Short: "Get a second opinion from one read-only seat",
		Long: `Get a second opinion from one read-only seat, with checked evidence for what it says
about the code. QUESTION may be left out with --context; - reads it from stdin.`,
		Example: `  deliberate advise "should retries live in the scheduler or the store?" --model openai/gpt-6-sol@high
  deliberate advise --context chat.md
  deliberate advise --prepare --json`,
	}}
	c.register()
	c.cmd.Flags().Lookup("no-apply").Hidden = true
	return c.cmd
}
