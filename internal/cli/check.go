package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"deliberate/internal/annotate"
	"deliberate/internal/convene"
)

func (a *app) check() *cobra.Command {
	var (
		o      convene.Options
		spec   string
		format = formatText
	)
	cmd := &cobra.Command{
		Use:   "check PLAN",
		Short: "Lint a plan against the code, with no model",
		Long: `Lint a plan against the code, with no model: missing files, symbols and commands,
tasks that collide or come in the wrong order, and criteria that no task covers.
Errors exit 1; notes do not. A PLAN of - is read from stdin.`,
		Example: `  deliberate check plan.md
  deliberate check specs/003-timeout/tasks.md --format github`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.json && format != formatText {
				return fmt.Errorf("--json and --format %s both say what to print; give one", format)
			}
			o.Project, o.Stdin = a.project, a.stdin
			checked, err := convene.Check(cmd.Context(), o, args[0], spec)
			if err != nil {
				return err
			}
			if checked.Errors() > 0 {
				a.exit = exitBlocks
			}
			a.printChecked(args[0], checked, format)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&spec, "spec", "", "the `FILE` with the acceptance criteria (default: spec.md beside the plan)")
	flags.StringVar(&o.Repo, "repo", "", "read the code in `DIR`, not the project's")
	flags.Var(&format, "format", "print findings as text, github or sarif")
	return cmd
}

func (a *app) printChecked(name string, c *convene.Checked, format formatFlag) {
	if a.json {
		a.stdout.JSON(c)
		return
	}
	summary := a.stdout
	if format == formatText {
		if name == convene.Stdin {
			name = "stdin"
		}
		for _, f := range c.Findings {
			a.stdout.Line("%s:%d: %s: %s [%s]", name, f.Line, f.Severity, f.Message, f.Kind)
		}
	} else {
		var findings []annotate.Finding
		for _, f := range c.Findings {
			findings = append(findings, annotate.Finding{Rule: string(f.Kind), Level: annotate.Level(f.Severity), File: filepath.ToSlash(c.File), Line: f.Line, Message: f.Message})
		}
		a.annotate(format, findings)
		summary = a.stderr
	}
	summary.Line("Understood %s (spec: %s). Found %s and %s.", c.Understood, cmp.Or(c.Spec, "none"),
		english.Plural(c.Errors(), "error", ""), english.Plural(len(c.Findings)-c.Errors(), "note", ""))
}

// annotate prints findings for a code host, in a format other than text.
func (a *app) annotate(format formatFlag, findings []annotate.Finding) {
	if format == formatSARIF {
		a.stdout.JSON(annotate.SARIF("deliberate", findings))
		return
	}
	for _, f := range findings {
		a.stdout.Line("%s", f.GitHub())
	}
}

// formatFlag is --format, which says how findings are printed.
type formatFlag string

const (
	formatText   formatFlag = "text"
	formatGitHub formatFlag = "github"
	formatSARIF  formatFlag = "sarif"
)

func (f *formatFlag) Type() string   { return "FORMAT" }
func (f *formatFlag) String() string { return string(*f) }

func (f *formatFlag) Set(name string) error {
	if *f = formatFlag(name); !slices.Contains([]formatFlag{formatText, formatGitHub, formatSARIF}, *f) {
		return errors.New("it must be text, github or sarif")
	}
	return nil
}
