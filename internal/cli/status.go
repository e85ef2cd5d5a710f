package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"deliberate/internal/doc"
	"deliberate/internal/journal"
	"deliberate/internal/report"
	"deliberate/internal/run"
)

// conclude shows where a command has left a run, and sets the exit code by it.
func (a *app) conclude(log *journal.Log) error {
	s := report.Summarise(log)
	switch {
	case s.State == journal.Waiting:
		a.exit = exitWaiting
	case s.State != journal.Done:
		a.exit = exitInconclusive
	case s.Blocks:
		a.exit = exitBlocks
	}
	filter := log.Start.Artifact.Path != "" && log.Start.Artifact.File == "" && (s.State != journal.Done || s.Text != "")
	switch {
	case a.json:
		a.stdout.JSON(s)
		if s.State == journal.Stopped {
			a.printStopped(a.stderr, log, s)
		}
	case a.format != formatText:
		a.printStatus(a.stderr, log, s)
		if s.State == journal.Done {
			return a.annotateRun(log)
		}
	case filter || s.State == journal.Stopped:
		a.printStatus(a.stderr, log, s)
		if s.Text != "" {
			return a.printText(log)
		}
	default:
		a.printStatus(a.stdout, log, s)
	}
	return nil
}

// printText prints the revised artifact, byte for byte unless to a terminal.
func (a *app) printText(log *journal.Log) error {
	result := log.Status().Result
	if result == nil || result.Text == "" {
		return fmt.Errorf("run %s has no revised text", log.ID())
	}
	if isTerminal(a.stdout.file) {
		a.stdout.Printf("%s", doc.LF(result.Text))
		return nil
	}
	data, err := log.Start.Artifact.Encoding.Encode(result.Text)
	a.stdout.Raw(data)
	return err
}

func (a *app) printStatus(p *printer, log *journal.Log, s report.Summary) {
	ref := a.ref(log)
	switch {
	case s.State == journal.Running:
		p.Line("Run %s is running: %s so far.", s.Run, report.Spent(log))
	case s.State == journal.Stopped:
		a.printStopped(p, log, s)
	case len(s.Hosts) > 0:
		p.Line("Run %s is waiting for %s. Give each its own worker, with only this command:", s.Run, doc.Count(len(s.Hosts), "host seat"))
		for _, seat := range s.Hosts {
			p.Line("%s", a.nextCommand(log, seat))
		}
		if len(log.Start.Seats) > len(s.Hosts) {
			p.Line("More seats may fall due. Whoever leads the run is told of each by: %s", a.commandLine("next", a.ref(log), "--lead", "--wait", hostWait))
		}
	case s.State == journal.Waiting:
		if s.Diff != "" {
			printChanges(p, log, s)
		}
		printSummary(p, s)
		p.Line("Run %s needs your decision, and has changed nothing yet. %s", s.Run, s.Reason)
		for _, c := range s.Choices {
			a.printChoice(p, ref, c, s.Edits)
		}
		p.Line("")
		printFooter(p, log, s)
	default:
		printChanges(p, log, s)
		printSummary(p, s)
		printOutcome(p, s)
		printFooter(p, log, s)
		a.printWayOn(p, log, s)
	}
}

func (a *app) printStopped(p *printer, log *journal.Log, s report.Summary) {
	for _, cause := range s.Causes {
		p.Line("deliberate: %s", cause)
	}
	if s.Record != "" {
		printFooter(p, log, s)
	}
	advice := fmt.Sprintf("%s saved; continue with: %s", doc.Count(len(log.History.Answers), "answer"), a.commandLine("resume", a.ref(log)))
	if flags := log.Status().Hint; flags != "" {
		advice += " [" + flags + "]"
	}
	p.Line("hint: %s", advice)
}

func (a *app) printChoice(p *printer, ref string, c run.Choice, changes []run.Change) {
	p.Line("")
	p.Line("%s: %s", c.ID, c.Question)
	for _, change := range changes {
		if change.ID == c.ID {
			p.Line("  - %s", change.Before)
			p.Line("  + %s", change.After)
		}
	}
	for _, detail := range c.Details {
		p.Line("  %s", detail)
	}
	var several []string
	for _, option := range c.Options {
		switch {
		case option == run.Accept || option == run.Reject:
			p.Line("  %s", a.commandLine("decide", ref, "--"+option, c.ID))
		case c.Several:
			several = append(several, option)
		default:
			p.Line("  %s", a.commandLine("decide", ref, "--choose", c.ID+"="+option))
		}
	}
	if len(several) > 0 {
		p.Line("  %s    # keep those that you want", a.commandLine("decide", ref, "--choose", c.ID+"="+strings.Join(several, ",")))
	}
}

func printOutcome(p *printer, s report.Summary) {
	outcome := strings.ToUpper(s.Outcome[:1]) + s.Outcome[1:]
	if screen, ok := p.screen(); ok {
		p.Raw([]byte(screen.Outcome(outcome, s.Reason, s.Blocks)))
	} else {
		p.Line("%s: %s", outcome, s.Reason)
	}
}

func printChanges(p *printer, log *journal.Log, s report.Summary) {
	if screen, ok := p.screen(); ok {
		artifact := log.Start.Artifact
		p.Raw([]byte(screen.Changes(artifact.Name(), artifact.Text, log.Status().Result)))
		return
	}
	if s.Diff != "" {
		p.Printf("%s\n", s.Diff)
	}
	changes := run.ByReason(s.Edits)
	for i, c := range changes {
		p.Line("%-3s %s: %s", c.ID, c.Target, c.Summary)
		if c.Because != "" {
			p.Line("    %s: %s", strings.ToUpper(string(c.Fate)), c.Because)
		}
		if i+1 == len(changes) || changes[i+1].Reason != c.Reason {
			p.Line("    Why: %s%s", c.Reason, grounds(c))
			p.Line("")
		}
	}
}

func grounds(c run.Change) string {
	if len(c.Facts) == 0 {
		return ""
	}
	return " (" + c.Facts[0].Evidence[0].Brief() + ")"
}

func printSummary(p *printer, s report.Summary) {
	p.Lines(s.Summary)
	if len(s.Summary) > 0 {
		p.Line("")
	}
}

func printFooter(p *printer, log *journal.Log, s report.Summary) {
	for _, note := range s.Notes {
		p.Field("Note:", note)
	}
	if s.Size != nil {
		p.Field("Size:", fmt.Sprintf("%s → %s bytes (%.2f×), %s", humanize.Comma(int64(s.Size.Before)), humanize.Comma(int64(s.Size.After)),
			float64(s.Size.After)/float64(s.Size.Before), doc.Count(len(log.Status().Result.Edits()), "edit")))
	}
	p.Field("Time and cost:", report.Spent(log))
	p.Field("Models:", report.Models(log))
	for _, file := range s.Files {
		p.Literal("Written:", near(file))
	}
	p.Literal("Record:", near(s.Record))
}

func (a *app) printWayOn(p *printer, log *journal.Log, s report.Summary) {
	ref, result := a.ref(log), log.Status().Result
	_, walks := a.terminal()
	if walks && len(result.With(run.Proposed)) > 0 {
		p.Literal("Weigh each:", a.commandLine("decide", ref))
	}
	switch edits := result.Edits(); {
	case s.Artifact == "":
	case s.Beside != "":
		p.Line("The revision is in %s. Apply the edits that still match: %s", near(s.Beside), a.commandLine("decide", ref, "--apply"))
		return
	case len(edits) == 0:
	case !s.Applied:
		p.Line("%s does not hold these edits. Apply them: %s", near(s.Artifact), a.commandLine("decide", ref, "--apply"))
		return
	default:
		p.Literal("Written to", near(s.Artifact))
		if walks {
			p.Literal("Keep or veto:", a.commandLine("decide", ref))
		} else {
			p.Literal("Veto an edit:", a.commandLine("decide", ref, "--reject", edits[0].ID, "--because", "TEXT"))
		}
		p.Literal("Take all back:", a.commandLine("undo", ref))
	}
	for _, step := range result.Next {
		if s.Artifact != "" || !slices.Contains(step.Command, run.ArtifactArg) {
			p.Literal(step.Label+":", shellLine(a.fillIn(step.Command, log, s)))
		}
	}
}

func (a *app) fillIn(command []string, log *journal.Log, s report.Summary) (words []string) {
	output := ""
	if len(s.Files) > 0 {
		output = near(s.Files[0])
	}
	values := strings.NewReplacer(run.ProgramArg, program(), run.RunArg, a.ref(log), run.ArtifactArg, near(s.Artifact), run.OutputArg, output)
	for _, word := range command {
		words = append(words, values.Replace(word))
		if word == run.ArtifactArg && log.Start.Repo != "." && log.Start.Repo != "" {
			words = append(words, "--repo", log.Abs(log.Start.Repo))
		}
	}
	return words
}
