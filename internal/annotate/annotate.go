// Package annotate writes findings in the forms that code hosts show beside a
// line: GitHub's workflow commands, and SARIF.
package annotate

import (
	"fmt"
	"strings"
)

// A Level is a finding's weight, named as SARIF names it.
type Level string

// The levels of a finding.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Note    Level = "note"
)

// A Finding is a message about a place in a file.
type Finding struct {
	Rule    string
	Level   Level
	File    string // slash-separated, from the project's root or absolute; "" for none
	Line    int    // from 1; 0 for the whole file
	Message string
}

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub returns f as one workflow command, with no line end. No text in f can
// end the command or start another.
func (f Finding) GitHub() string {
	command := string(f.Level)
	if f.Level == Note {
		command = "notice"
	}
	place := ""
	if f.File != "" {
		place = "file=" + escapeProperty.Replace(f.File) + ","
		if f.Line > 0 {
			place += fmt.Sprintf("line=%d,", f.Line)
		}
	}
	return fmt.Sprintf("::%s %stitle=%s::%s", command, place, escapeProperty.Replace(f.Rule), escapeData.Replace(f.Message))
}
