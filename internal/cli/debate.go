package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"deliberate/internal/convene"
	"deliberate/internal/protocol/prose"
	"deliberate/internal/run"
)

const aboutDraft = `

A .status.yaml beside the draft may give its piece_type, audience, stage and goals.
Reviewers are proposed from those, and nothing is spent until you confirm them.
Built in: hemingway, sedaris, sorkin, mom, vonnegut, reader, hitchcock and asshole.
Add your own as .personas/NAME.md in the project.`

func (a *app) panel() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "panel DRAFT",
		Short: "Have several reviewers mark a piece of prose, and see where they agree and clash",
		Long:  "Have several reviewers mark a piece of prose, and see where they agree and clash.\nThe draft is not changed." + aboutDraft,
		Example: `  deliberate panel essay.md
  deliberate panel essay.md --reviewers mom,hemingway,sorkin --audience "new parents"`,
		Args: cobra.ExactArgs(1),
	}
	a.reading(cmd, prose.Panel, func(o convene.Reading) (*convene.Convened, error) { return convene.Prose(prose.Panel, o) })
	return cmd
}

func (a *app) debate() *cobra.Command {
	var (
		from     string
		tensions []string
	)
	cmd := &cobra.Command{
		Use:   "debate DRAFT",
		Short: "Have reviewers of a piece of prose argue out their differences",
		Long: `Have reviewers of a piece of prose argue out their differences: each concedes, holds
or proposes. The draft changes only when you take a proposal with decide --accept.` + aboutDraft,
		Example: `  deliberate debate essay.md --yes
  deliberate debate --from 0102-essay --tensions T1,T3
  deliberate decide --accept P1`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case cmd.Flags().Changed("from"):
				return cobra.MaximumNArgs(1)(cmd, args)
			case cmd.Flags().Changed("tensions"):
				return errors.New("--tensions chooses among those of a finished panel, and needs --from")
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "argue the tensions of a finished panel `RUN`, without new reviews")
	cmd.Flags().StringSliceVar(&tensions, "tensions", nil, "with --from, argue only these, by `ID` (default: all)")
	a.reading(cmd, prose.Debate, func(o convene.Reading) (*convene.Convened, error) {
		if !cmd.Flags().Changed("from") {
			return convene.Prose(prose.Debate, o)
		}
		log, err := a.read([]string{from})
		if err != nil {
			return nil, err
		}
		return convene.DebateFrom(log, tensions, o)
	})
	for _, settled := range []string{"reviewers", "audience", "goals", "context"} {
		cmd.MarkFlagsMutuallyExclusive("from", settled)
	}
	return cmd
}

// reading gives cmd the flags and the action that panel and debate share.
func (a *app) reading(cmd *cobra.Command, p run.Protocol, prepare func(convene.Reading) (*convene.Convened, error)) {
	var (
		f startFlags
		o convene.Reading
	)
	a.protocols = append(a.protocols, p)
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&o.Reviewers, "reviewers", nil, "seat exactly these personas, by `NAME`")
	flags.StringVar(&o.Audience, "audience", "", "whom the piece is for, as `TEXT`")
	flags.StringVar(&o.Goals, "goals", "", "what you want of this revision, as `TEXT`")
	f.register(flags, &o.Options)
	flags.Lookup("repo").Hidden = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if o.Repo != "" {
			return errors.New("--repo does not apply: reviewers read only the draft")
		}
		if len(args) > 0 {
			o.Draft = args[0]
		}
		o.Yes = o.Yes || f.dryRun // so that there are requests to show
		return a.start(cmd.Context(), f, &o.Options, func() (*convene.Convened, error) { return prepare(o) })
	}
}
