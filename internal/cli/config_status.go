package cli

import (
	"cmp"
	"strings"

	"deliberate/internal/config"
	"deliberate/internal/convene"
	"deliberate/internal/protocol/advise"
	"deliberate/internal/protocol/plan"
)

// A setting is one row of `config status`. A mode's is the one in effect, and
// any other is as it is written.
type setting struct {
	config.Target
	config.Mode
	Allowed []string `json:"allowed_tools"`
	SavesTo string   `json:"saves_to,omitempty"` // Path, made absolute
	File    string   `json:"file,omitempty"`
	Problem string   `json:"problem,omitempty"`
}

func (a *app) configured() (rows []setting) {
	seats := map[string]string{config.Advise: advise.Seat, config.Plan: plan.Seat}
	for _, t := range a.config.Targets() {
		s := setting{Target: t, Mode: a.config.Get(t), Allowed: allowedTools(t)}
		var err error
		if t.IsMode() {
			s.Mode, err = a.config.Mode(t.Kind, seats[t.Kind])
			s.File = s.Source
		}
		if t.Kind == config.Plan && err == nil {
			s.SavesTo, err = convene.PlanPath(a.project, "", "", s.Path)
		}
		if err != nil {
			s.Problem = err.Error()
		}
		rows = append(rows, s)
	}
	return rows
}

func (a *app) printConfig() error {
	path, err := config.Path()
	if err != nil {
		return err
	}
	rows := a.configured()
	if a.json {
		a.stdout.JSON(map[string]any{"file": path, "settings": rows})
		return nil
	}
	a.stdout.Line("Config: %s", path)
	for _, s := range rows {
		parts := []string{cmp.Or(string(s.Model), "no model")}
		add := func(label, value string) {
			if value != "" {
				parts = append(parts, label+value)
			}
		}
		if !strings.HasSuffix(parts[0], "@"+string(s.Thinking)) {
			add("thinking ", string(s.Thinking))
		}
		add("tools ", strings.Join(s.Tools, ", "))
		add("saves to ", near(s.SavesTo))
		if s.File != path {
			add("from ", s.File)
		}
		add("", s.Problem)
		a.stdout.Line("  %-16s %s", s.Target, strings.Join(parts, "; "))
	}
	return nil
}
