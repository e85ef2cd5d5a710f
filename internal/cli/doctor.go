package cli

import (
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"deliberate/internal/config"
	"deliberate/internal/hint"
	"deliberate/internal/roster"
	"deliberate/internal/sandbox"
)

func (a *app) doctor() *cobra.Command {
	var invalid error
	return &cobra.Command{
		Use:   "doctor [MODEL...]",
		Short: "Try each seat, and name the fix for each fault",
		Long: `Try the models in your config, and see what else this machine has. With a MODEL, try only that.
Each model that is tried costs a 16-token call. No code is sent, and nothing is downloaded.
A fault in the config or in a model that you chose exits 1.`,
		// Here a bad config is a finding, like any other.
		PersistentPreRun: func(*cobra.Command, []string) { invalid = a.setUp() },
		RunE: func(cmd *cobra.Command, models []string) error {
			ctx := cmd.Context()
			found, configured := a.diagnoseConfig(invalid)
			if len(models) > 0 {
				found = append(found, roster.Diagnose(ctx, a.config, models, false)...)
			} else {
				if len(configured) == 0 && invalid == nil {
					found = append(found, roster.Diagnosis{Name: "model", Health: roster.Warn, Detail: "none is chosen", Fix: "choose one with `deliberate config`"})
				}
				found = slices.Concat(found, roster.Diagnose(ctx, a.config, configured, true), diagnoseMachine(ctx))
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			a.printDiagnoses(found)
			return nil
		},
	}
}

// diagnoseConfig checks each config file, and returns the models that they name.
func (a *app) diagnoseConfig(invalid error) (found []roster.Diagnosis, models []string) {
	fail := func(name, detail, fix string) {
		if !slices.ContainsFunc(found, func(d roster.Diagnosis) bool { return d.Detail == detail }) {
			found = append(found, roster.Diagnosis{Name: name, Health: roster.Fail, Detail: detail, Fix: fix})
		}
	}
	if invalid != nil {
		fail("config", invalid.Error(), hint.Of(invalid))
	}
	if _, err := config.LoadProject(a.project); err != nil {
		fail("project", err.Error(), hint.Of(err))
	}
	for _, s := range a.configured() {
		if s.Problem != "" {
			fail(s.Kind, s.Problem, "mend that, or set the mode anew with `deliberate config "+s.Kind+"`")
		}
		if model := string(s.Model); model != "" && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	if found == nil {
		found = []roster.Diagnosis{{Name: "config", Health: roster.OK, Detail: "valid"}}
	}
	return found, models
}

func diagnoseMachine(ctx context.Context) []roster.Diagnosis {
	check := func(name, detail string, err error, fix string) roster.Diagnosis {
		if err != nil {
			return roster.Diagnosis{Name: name, Health: roster.Warn, Detail: err.Error(), Fix: fix}
		}
		return roster.Diagnosis{Name: name, Health: roster.OK, Detail: detail}
	}
	version, err := exec.CommandContext(ctx, "git", "--version").Output()
	return []roster.Diagnosis{
		check("git", strings.TrimSpace(string(version)), err, "install git, which --diff needs"),
		check("sandbox", "advise can have bash", sandbox.Check(ctx),
			"on Linux, install bubblewrap 0.8 or later and allow user namespaces; without it advise only lacks bash"),
	}
}

func (a *app) printDiagnoses(found []roster.Diagnosis) {
	width := 0
	for _, d := range found {
		if width = max(width, len(d.Name)); d.Health == roster.Fail {
			a.exit = exitBlocks
		}
	}
	if a.json {
		a.stdout.JSON(map[string]any{"ok": a.exit == exitOK, "checks": found})
		return
	}
	for _, d := range found {
		a.stdout.Line("%-4s  %-*s  %s", d.Health, width, d.Name, d.Detail)
		if d.Fix != "" {
			a.stdout.Line("%-4s  %-*s  fix: %s", "", width, "", d.Fix)
		}
	}
}
