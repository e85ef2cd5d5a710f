package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"deliberate/internal/convene"
	"deliberate/internal/doc"
	"deliberate/internal/install"
)

func (a *app) install() *cobra.Command {
	var (
		o           install.Options
		dryRun, yes bool
	)
	cmd := &cobra.Command{
		Use:   "install [HOST...]",
		Short: "Give your coding agent the skills to run deliberations",
		Long: `Give your coding agent the skills to run deliberations, with no API key. A file that
this command did not write, or that you have edited, is never replaced or removed.

HOST is one of ` + strings.Join(install.Hosts(), ", ") + `. The default is all of them.`,
		Example: `  deliberate install claude-code --hook
  deliberate install codex --project
  deliberate install --remove`,
		ValidArgs: install.Hosts(),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			// A project's files are shared, so they hold no path of this machine.
			o.Hosts, o.Root, o.Program = args, a.project, "deliberate"
			if !o.Project {
				o.Program = a.commandLine()
				if o.Root, err = os.UserHomeDir(); err != nil {
					return fmt.Errorf("find your home: %w", err)
				}
			}
			changes, err := install.Plan(o)
			if err != nil {
				return err
			}
			return a.applyChanges(o, changes, dryRun, yes)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&o.Project, "project", false, "install into this project, not your home")
	flags.BoolVar(&o.Hook, "hook", false, "also have Claude Code check each plan as it leaves plan mode")
	flags.BoolVar(&o.Remove, "remove", false, "take the skills and the hook out again")
	flags.BoolVar(&dryRun, "dry-run", false, "show the changes, and stop")
	flags.BoolVar(&yes, "yes", false, "do not ask first, in a terminal")
	cmd.MarkFlagsMutuallyExclusive("hook", "remove")
	return cmd
}

func (a *app) applyChanges(o install.Options, changes []install.Change, dryRun, yes bool) error {
	count := map[install.Action]int{}
	for _, c := range changes {
		if count[c.Action]++; !a.json {
			a.stdout.Line("%s", strings.TrimSpace(fmt.Sprintf("%-9s %s  %s", c.Action, c.Path, c.Note)))
		}
	}
	due := count[install.Write] + count[install.Remove]
	if due > 0 && !dryRun && !yes && a.interactive() {
		answer, _ := a.prompt("Go ahead? [y/N] ")
		dryRun = !slices.Contains([]string{"y", "yes"}, strings.ToLower(answer))
	}
	if dryRun {
		due = 0
	} else {
		for _, c := range changes {
			if err := c.Apply(); err != nil {
				return err
			}
		}
	}
	if a.json {
		a.stdout.JSON(map[string]any{"changes": append([]install.Change{}, changes...), "dry_run": dryRun})
		return nil
	}
	a.stdout.Line("Changed %s.", doc.Count(due, "file"))
	if o.Remove || dryRun {
		return nil
	}
	if count[install.Keep] > 0 {
		a.stdout.Line("To have our skill in place of one that was kept, move that away and install again.")
	}
	if o.Program != a.commandLine() {
		a.stdout.Line("The skills run `deliberate`, so put this program on your PATH.")
	}
	if !o.Hook && (len(o.Hosts) == 0 || slices.Contains(o.Hosts, install.ClaudeCode)) {
		a.stdout.Line("Add --hook to have Claude Code check each plan as it leaves plan mode.")
	}
	a.stdout.Line("Start your agent again, and ask it to deliberate on a plan.")
	return nil
}

// maxHookReport keeps the hook's findings to what a prompt can show.
const maxHookReport = 4000

// planModeHook is what Claude Code runs before it offers a plan for approval.
// It informs and never blocks, so a false alarm cannot trap the agent in plan
// mode. That is also why it fails with exit 1: the host takes 2 for a veto.
func (a *app) planModeHook() *cobra.Command {
	return &cobra.Command{
		Use:              install.HookCommand,
		Hidden:           true,
		PersistentPreRun: func(*cobra.Command, []string) {},
		Run: func(cmd *cobra.Command, _ []string) {
			var event struct {
				Input struct{ Plan string } `json:"tool_input"`
			}
			if err := json.NewDecoder(a.stdin).Decode(&event); err != nil {
				a.stderr.Line("deliberate: read the hook's event: %v", err)
				a.exit = exitBlocks
				return
			}
			var report strings.Builder
			switch newApp(strings.NewReader(event.Input.Plan), &report, a.stderr.file).run(cmd.Context(), []string{"check", convene.Stdin}) {
			case exitOK:
			case exitBlocks:
				text := "deliberate check found errors in this plan:\n" + doc.Clip(report.String(), maxHookReport)
				a.stdout.JSON(map[string]any{
					"systemMessage":      text,
					"hookSpecificOutput": map[string]string{"hookEventName": "PreToolUse", "additionalContext": text},
				})
			default:
				a.exit = exitBlocks
			}
		},
	}
}
