package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"deliberate/internal/convene"
	"deliberate/internal/doc"
	"deliberate/internal/evidence"
)

func (a *app) verify() *cobra.Command {
	var o convene.Options
	cmd := &cobra.Command{
		Use:   "verify [RUN | RECORD]",
		Short: "Check a run's evidence against today's code, with no model",
		Long: `Check the evidence of a finished run, or of a committed record, against today's
code. Each citation holds, has moved, or is gone. Any that is gone exits 1.` + aboutRun,
		Example: "  deliberate verify plans/deliberations/plan-deliberation.md",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Project = a.project
			standings, err := convene.Verify(cmd.Context(), o, strings.Join(args, ""))
			if err == nil {
				a.printStandings(standings)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&o.Repo, "repo", "", "read the code in `DIR` (default: the run's, or for a record the project)")
	return cmd
}

func (a *app) printStandings(standings []evidence.Standing) {
	count := map[evidence.Status]int{}
	for _, s := range standings {
		count[s.Status]++
	}
	if count[evidence.Gone] > 0 {
		a.exit = exitBlocks
	}
	if a.json {
		a.stdout.JSON(map[string]any{
			"evidence": append([]evidence.Standing{}, standings...),
			"holds":    count[evidence.Holds], "moved": count[evidence.Moved], "gone": count[evidence.Gone],
		})
		return
	}
	for _, s := range standings {
		what := doc.Clip(doc.OneLine(s.Quote), 60)
		if s.Absent != "" {
			what = "no " + doc.Clip(doc.OneLine(s.Absent), 60)
		}
		switch s.Status {
		case evidence.Moved:
			a.stdout.Line("moved  %s → %s  %s", s.At, s.Now, what)
		case evidence.Gone:
			a.stdout.Line("gone   %s  %s (%s)", s.At, what, s.Why)
		}
	}
	a.stdout.Line("%s of the code: %d in place, %d moved, %d gone.", doc.Count(len(standings), "citation"),
		count[evidence.Holds], count[evidence.Moved], count[evidence.Gone])
}
