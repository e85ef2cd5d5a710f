package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"deliberate/internal/engine"
	"deliberate/internal/journal"
	"deliberate/internal/run"
)

type decideFlags struct {
	accept, reject, choose []string
	because                string
	apply                  bool
}

func (a *app) decide() *cobra.Command {
	var f decideFlags
	cmd := &cobra.Command{
		Use:   "decide [RUN]",
		Short: "Answer an escalation, or veto an edit",
		Long: `Answer an escalation, or veto an edit. Edits that depend on each other stand or
fall together, and later runs on the same file are told of each veto.

With no flag, a terminal walks you through the open choices and the edits, one at a
time. Elsewhere it shows what is open, or applies the edits that still match a file
that changed during the run.` + aboutRun,
		Example: `  deliberate decide
  deliberate decide --reject E3 --because "the window exists after all"
  deliberate decide --accept E2,Q1`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			d, err := f.decided()
			if err != nil {
				return err
			}
			return a.with(cmd.Context(), args, func(s *engine.Session) error {
				stop := s.Log().Status()
				switch t, ok := a.terminal(); {
				case isEmpty(d) && ok && t.In != nil:
					return a.walk(cmd.Context(), t, s, true)
				case isEmpty(d) && stop.Beside == "":
					return a.conclude(s.Log())
				}
				return a.carryPast(cmd.Context(), s, stop.Choices, func(ctx context.Context) error { return s.Decide(ctx, d) })
			})
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.accept, "accept", nil, "keep these edits, or uphold these objections, by `ID`")
	flags.StringSliceVar(&f.reject, "reject", nil, "veto these edits, or overrule these objections, by `ID`")
	flags.StringArrayVar(&f.choose, "choose", nil, "answer a question that has other options, as `ID=OPTION`")
	flags.StringVar(&f.because, "because", "", "your reason, as `TEXT`, for the record and for later runs")
	flags.BoolVar(&f.apply, "apply", false, "write the edits to the file, after --no-apply or undo")
	return cmd
}

func (f decideFlags) decided() (journal.Decided, error) {
	pairs := slices.Clone(f.choose)
	for _, id := range f.accept {
		pairs = append(pairs, id+"="+run.Accept)
	}
	for _, id := range f.reject {
		pairs = append(pairs, id+"="+run.Reject)
	}
	d := journal.Decided{Apply: f.apply}
	for _, pair := range pairs {
		id, option, _ := strings.Cut(pair, "=")
		id = strings.ToUpper(strings.TrimSpace(id)) // as all ids are
		if slices.ContainsFunc(d.Decisions, func(earlier run.Decision) bool { return earlier.ID == id }) {
			return d, fmt.Errorf("%s is decided twice", id)
		}
		d.Decisions = append(d.Decisions, run.Decision{ID: id, Option: option, Because: f.because})
	}
	return d, nil
}
