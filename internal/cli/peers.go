package cli

import (
	"github.com/spf13/cobra"

	"deliberate/internal/convene"
	"deliberate/internal/protocol/peers"
)

func (a *app) peers() *cobra.Command {
	var (
		f      startFlags
		o      convene.PeerOptions
		owners []string
	)
	a.protocols = append(a.protocols, peers.Protocol)
	cmd := &cobra.Command{
		Use:   "peers QUESTION [FILE...]",
		Short: "Have two peers challenge each other on one question",
		Long: `Have two peers with different roles challenge each other on one question, and get one
position with its evidence, the dissent that is left and the proofs that were not run.
QUESTION is the text itself in quotes, a .md or .txt file, or - for stdin.`,
		Example: `  deliberate peers "Should the list be paged by cursor or by offset?" api/openapi.yaml
  deliberate peers "Is this contract ready?" api.md --peer 'api=API designer' --peer 'mobile engineer'
  deliberate peers "Where should retries live?" --allow-edits 'peer-a=scheduler/**' --allow-edits 'peer-b=store/**'`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			o.Question, o.Files = args[0], args[1:]
			if o.Owners, err = parseClaims("--allow-edits", "PEER", owners); err != nil {
				return err
			}
			return a.start(cmd.Context(), f, &o.Options, func() (*convene.Convened, error) { return convene.Peers(cmd.Context(), o) })
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&o.Roles, "peer", nil, "a peer's `[NAME=]ROLE`; give it twice (default: peer-a and peer-b, in roles that the lead chooses)")
	flags.IntVar(&o.Exchanges, "exchanges", peers.DefaultExchanges, "stop after `N` messages between the peers")
	flags.StringArrayVar(&owners, "allow-edits", nil, "let a peer propose a patch to files that it alone owns, as `PEER=GLOB[,GLOB]`; repeatable")
	f.register(flags, &o.Options)
	hide(flags, "no-apply", "yes")
	return cmd
}
