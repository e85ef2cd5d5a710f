package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"deliberate/internal/config"
	"deliberate/internal/convene"
	"deliberate/internal/ground"
	"deliberate/internal/protocol/revise"
)

func (a *app) revise() *cobra.Command {
	a.protocols = append(a.protocols, revise.Protocol)
	return a.revising(convene.Revise, &cobra.Command{
		Use:   "revise PLAN",
		Short: "Mend a plan against the code and its spec",
		Long: `Mend a plan against the code and its spec, with a small diff in which every edit
rests on checked evidence. A PLAN of - is read from stdin, and the result goes to stdout.`,
		Example: `  deliberate revise plan.md --model anthropic/claude-sonnet-5-5
  deliberate revise plan.md --intent "retry failed jobs three times" --model local
  deliberate revise plan.md --territory 'api=api/**' --territory 'ops=deploy,Makefile'`,
	})
}

// revising gives cmd the argument and the flags of a revision, which prepare convenes.
func (a *app) revising(prepare func(context.Context, convene.Revision) (*convene.Convened, error), cmd *cobra.Command) *cobra.Command {
	var (
		f           startFlags
		o           convene.Revision
		territories []string
	)
	cmd.Args = onePlan
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if cmd.Flags().Changed("delegates") && (o.Delegates < 1 || o.Delegates > ground.MaxDelegates) {
			return fmt.Errorf("--delegates must be from 1 to %d", ground.MaxDelegates)
		}
		if o.Territories, err = parseClaims("--territory", "NAME", territories); err != nil {
			return err
		}
		if len(territories) > 0 && o.Delegates > 0 && o.Delegates != len(territories) {
			return fmt.Errorf("--delegates %d disagrees with the %d territories given", o.Delegates, len(territories))
		}
		o.Plan = args[0]
		return a.start(cmd.Context(), f, &o.Options, func() (*convene.Convened, error) {
			committed, err := committedTerritories(&o)
			if err != nil {
				return nil, err
			}
			c, err := prepare(cmd.Context(), o)
			if err != nil {
				return nil, err
			}
			c.Lines = append(c.Lines, committed...)
			return c, nil
		})
	}
	flags := cmd.Flags()
	registerPlanned(cmd, &o.Planned)
	flags.IntVar(&o.Delegates, "delegates", 0, "seat `N` delegates; 1 revises centrally (default: by what the plan depends on)")
	flags.StringArrayVar(&territories, "territory", nil, "seat a delegate, as `NAME=GLOB[,GLOB]`; repeat in speaking order")
	f.register(flags, &o.Options)
	return cmd
}

// committedTerritories gives o the territories of the repository, unless a flag
// has chosen the panel, and returns what to tell the user of that.
func committedTerritories(o *convene.Revision) (lines []string, err error) {
	project, err := config.LoadProject(cmp.Or(o.Repo, o.Project))
	if len(project.Territories) == 0 || len(o.Territories) > 0 || o.Delegates > 0 {
		return nil, err
	}
	for _, t := range project.Territories {
		o.Territories = append(o.Territories, ground.Claim(t))
	}
	return []string{"These territories are from " + config.ProjectFile + "; --territory or --delegates overrides them."}, nil
}

// onePlan admits exactly one argument, which is not the empty name of an unset variable.
func onePlan(cmd *cobra.Command, args []string) error {
	if len(args) == 1 && args[0] == "" {
		return errors.New("the name of the plan is empty")
	}
	return cobra.ExactArgs(1)(cmd, args)
}

// registerPlanned adds the flags that say what the artifact is, and what it is held to.
func registerPlanned(cmd *cobra.Command, o *convene.Planned) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.Spec, "spec", "", "the `FILE` that the plan implements (default: spec.md beside it)")
	flags.StringVar(&o.Intent, "intent", "", "the original request, as `TEXT`, where there is no spec")
	flags.Var(asFlag{&o.AsSpec}, "as", "what the file is: plan or spec")
	cmd.MarkFlagsMutuallyExclusive("spec", "intent")
}

// parseClaims reads the values of a flag that gives each of its owners some globs.
func parseClaims(flag, owner string, values []string) (claims []ground.Claim, err error) {
	for _, value := range values {
		name, globs, _ := strings.Cut(value, "=")
		if name == "" || globs == "" {
			return nil, fmt.Errorf("%s %s is not of the form %s=GLOB[,GLOB]", flag, value, owner)
		}
		claims = append(claims, ground.Claim{Name: name, Globs: splitGlobs(globs)})
	}
	return claims, nil
}

// splitGlobs splits at the commas that are not inside a glob's braces.
func splitGlobs(list string) (globs []string) {
	glob := ""
	for part := range strings.SplitSeq(list, ",") {
		if glob += part; strings.Count(glob, "{") > strings.Count(glob, "}") {
			glob += ","
		} else {
			globs, glob = append(globs, strings.TrimSpace(glob)), ""
		}
	}
	if glob != "" {
		globs = append(globs, glob)
	}
	return globs
}

// asFlag is --as, which says whether the artifact is a plan or a spec.
type asFlag struct{ spec *bool }

func (f asFlag) Type() string   { return "KIND" }
func (f asFlag) String() string { return revise.Input{IsSpec: *f.spec}.Noun() }

func (f asFlag) Set(kind string) error {
	if *f.spec = kind == "spec"; kind != f.String() {
		return errors.New("it must be plan or spec")
	}
	return nil
}
