// Package report renders runs for people.
package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"regexp"
	"text/template"

	"deliberate/internal/journal"
	"deliberate/internal/run"
)

//go:embed parts.tmpl
var parts string

// A page is what a protocol's record.tmpl is given.
type page struct {
	*run.Result
	Log  *journal.Log
	Stop journal.Stop
}

// Date returns the day on which the run began.
func (p page) Date() string { return p.Log.Began().Format("2006-01-02") }

var blankLines = regexp.MustCompile(`\n{3,}`)

// Record returns the Markdown account of a run, which the protocol's template
// lays out. The result must come from a replay, with its Detail intact.
func Record(p run.Protocol, log *journal.Log, stop journal.Stop) ([]byte, error) {
	t, err := template.Must(template.New("").Funcs(funcs).Parse(parts)).ParseFS(p.Files, "record.tmpl")
	if err != nil {
		return nil, fmt.Errorf("render record: %w", err)
	}
	var b bytes.Buffer
	if err := t.ExecuteTemplate(&b, "record.tmpl", page{stop.Result, log, stop}); err != nil {
		return nil, fmt.Errorf("render record: %w", err)
	}
	text := bytes.TrimSpace(blankLines.ReplaceAll(b.Bytes(), []byte("\n\n")))
	if p.Name == "" { // only a layout for some other output
		return append(text, '\n'), nil
	}
	return fmt.Appendf(text, "\n%s", LedgerOf(log, stop.Result).comment()), nil
}
