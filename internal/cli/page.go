package cli

import (
	"errors"

	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/report"
	"deliberate/internal/report/page"
)

// writePage writes a run's HTML page to file, or to stdout for "-".
func (a *app) writePage(log *journal.Log, file string) error {
	switch {
	case file == "":
		return hint.With(errors.New("--html needs a file"), "name one, such as run.html, or - for stdout")
	case file == "-" && a.json:
		return errors.New("--json and --html - both say what to print; give one")
	}
	// The page travels, so its commands name neither this program's path nor the run's.
	data, err := page.Render(log, func(args ...string) string { return shellLine(append([]string{"deliberate"}, args...)) })
	if err != nil {
		return err
	}
	if file == "-" {
		a.stdout.Raw(data)
		return nil
	}
	if err := page.Write(file, data); err != nil {
		return err
	}
	if a.json {
		a.stdout.JSON(report.Summarise(log))
	} else {
		a.stdout.Line("Written: %s", file)
	}
	return nil
}
