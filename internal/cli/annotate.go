package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"deliberate/internal/annotate"
	"deliberate/internal/journal"
	"deliberate/internal/protocol/validate"
)

// formatFlag is --format, which says how findings are printed.
type formatFlag string

const (
	formatText   formatFlag = "text"
	formatGitHub formatFlag = "github"
	formatSARIF  formatFlag = "sarif"
)

const formatUsage = "print findings as text, github or sarif"

func (f *formatFlag) Type() string   { return "FORMAT" }
func (f *formatFlag) String() string { return string(*f) }

func (f *formatFlag) Set(name string) error {
	if *f = formatFlag(name); !slices.Contains([]formatFlag{formatText, formatGitHub, formatSARIF}, *f) {
		return errors.New("it must be text, github or sarif")
	}
	return nil
}

// annotate prints findings for a code host, in a format other than text.
func (a *app) annotate(findings []annotate.Finding) {
	if a.format == formatSARIF {
		a.stdout.JSON(annotate.SARIF("deliberate", findings))
		return
	}
	for _, f := range findings {
		a.stdout.Line("%s", f.GitHub())
	}
}

// annotateRun prints the standing findings of a finished validation. Those that
// block are errors, other confirmed ones warnings, and the rest notes.
func (a *app) annotateRun(log *journal.Log) error {
	stop := log.Status()
	if log.Start.Protocol != validate.Protocol.Name || stop.State != journal.Done {
		return fmt.Errorf("--format %s needs a finished validation, and run %s is none", a.format, log.ID())
	}
	var (
		in      validate.Input
		account validate.Account
	)
	detail, err := json.Marshal(stop.Result.Detail)
	if err := errors.Join(err, json.Unmarshal(detail, &account), json.Unmarshal(log.Start.Input, &in)); err != nil {
		return fmt.Errorf("read the findings of run %s: %w", log.ID(), err)
	}
	var findings []annotate.Finding
	for _, f := range account.Standing() {
		level, file := annotate.Note, journal.Rel(log.Project(), filepath.Join(log.Abs(log.Start.Repo), f.File))
		if f.Confirmed && f.Severity.Reaches(in.FailOn) {
			level = annotate.Error
		} else if f.Confirmed {
			level = annotate.Warning
		}
		if f.File == log.Start.Artifact.Path || f.File == "" {
			file = log.Start.Artifact.File
		}
		message := fmt.Sprintf("%s (%s, %d of %d votes)\nFix: %s", f.Message, f.Severity, f.Votes, validate.Skeptics, f.Fix)
		findings = append(findings, annotate.Finding{Rule: f.ID, Level: level, File: filepath.ToSlash(file), Line: f.Line, Message: message})
	}
	a.annotate(findings)
	return nil
}
