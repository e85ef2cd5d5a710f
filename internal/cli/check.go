package cli

import (
	"cmp"
	"path/filepath"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"deliberate/internal/annotate"
	"deliberate/internal/convene"
)

func (a *app) check() *cobra.Command {
	var (
		o    convene.Options
		spec string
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
			o.Project, o.Stdin = a.project, a.stdin
			checked, err := convene.Check(cmd.Context(), o, args[0], spec)
			if err != nil {
				return err
			}
			if checked.Errors() > 0 {
				a.exit = exitBlocks
			}
			a.printChecked(args[0], checked)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&spec, "spec", "", "the `FILE` with the acceptance criteria (default: spec.md beside the plan)")
	flags.StringVar(&o.Repo, "repo", "", "read the code in `DIR`, not the project's")
	flags.Var(&a.format, "format", formatUsage)
	return cmd
}

func (a *app) printChecked(name string, c *convene.Checked) {
	if a.json {
		a.stdout.JSON(c)
		return
	}
	summary := a.stdout
	if a.format == formatText {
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
		a.annotate(findings)
		summary = a.stderr
	}
	summary.Line("Understood %s (spec: %s). Found %s and %s.", c.Understood, cmp.Or(c.Spec, "none"),
		english.Plural(c.Errors(), "error", ""), english.Plural(len(c.Findings)-c.Errors(), "note", ""))
}
