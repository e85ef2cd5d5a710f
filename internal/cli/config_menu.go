package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"deliberate/internal/config"
	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/seat"
)

var errLeftMenu = hint.With(errors.New("the menu was left"), "nothing was changed")

func (a *app) configMenu() error {
	kinds := []string{config.Default, config.Advise, config.Plan, config.Seat, config.Tier}
	i, ok := a.pick("What would you like to do?", []string{
		"Choose the default model", "Configure advise", "Configure plan", "Configure a seat", "Configure a tier", "Status", "Clear",
	})
	switch {
	case !ok:
		return errLeftMenu
	case i == len(kinds):
		return a.printConfig()
	case i > len(kinds):
		return a.askClear()
	}
	t := config.Target{Kind: kinds[i]}
	question, named := map[string]string{
		config.Seat: "Which seat (NAME, PROTOCOL.NAME or PROTOCOL)? ",
		config.Tier: "Which tier (" + strings.Join(config.Tiers, " or ") + ")? ",
	}[t.Kind]
	if named && !a.promptUntil(question, func(name string) error { t.Name = name; return checkTarget(t) }) {
		return errLeftMenu
	}
	return a.askSetting(t)
}

// askSetting asks for each value that t can have, and saves them only at the end.
func (a *app) askSetting(t config.Target) error {
	model, ok := a.pickModel()
	m := a.config.Get(t)
	bare, level := seat.CutThinking(model)
	m.Model, m.Thinking = config.ModelName(bare), level
	// An empty answer keeps what is shown in brackets.
	ask := func(question, shown string, put func(m *config.Mode, answer string)) {
		ok = ok && a.promptUntil(fmt.Sprintf("%s [%s]: ", question, shown), func(answer string) error {
			if answer == "" {
				return nil
			}
			var alone config.Mode
			put(&alone, answer)
			err := a.checkSetting(t, alone)
			if err == nil {
				put(&m, answer)
			}
			return err
		})
	}
	if level == "" && model != journal.Host {
		ask("Thinking: off, minimal, low, medium, high, xhigh or max", "the model's own",
			func(m *config.Mode, answer string) { m.Thinking = seat.Thinking(answer) })
	}
	if t.Kind != config.Default && model != journal.Host {
		ask("Tools, among "+strings.Join(allowedTools(t), ", "), cmp.Or(strings.Join(m.Tools, ", "), "all"),
			func(m *config.Mode, answer string) { m.Tools = strings.Fields(strings.ReplaceAll(answer, ",", " ")) })
	}
	if t.Kind == config.Plan {
		ask("Save plans as", cmp.Or(m.Path, "PLAN.md"), func(m *config.Mode, answer string) { m.Path = answer })
	}
	if !ok {
		return errLeftMenu
	}
	return a.updateConfig(func(c *config.Config) error { return c.Set(t, m) })
}

func (a *app) askClear() error {
	var labels []string
	targets := a.config.Targets()
	for _, t := range targets {
		labels = append(labels, t.String())
	}
	i, ok := a.pick("Clear which?", labels)
	if !ok {
		return errLeftMenu
	}
	return a.clearConfig(targets[i])
}
