package tui

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/journal"
	"deliberate/internal/run"
	"deliberate/internal/seat"
)

var unstyled = Screen{Width: 80, Height: 24, Plain: true}

// stopped returns the log of a run on text that has come to stop.
func stopped(t *testing.T, text string, earlier []run.Decision, stop journal.Stop) *journal.Log {
	t.Helper()
	start := journal.Start{Artifact: journal.Artifact{File: "plan.md"}}
	start.Artifact.Text = text
	dir, err := journal.Create(t.TempDir(), "test", start)
	if err != nil {
		t.Fatal(err)
	}
	j, err := journal.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close()
	for _, e := range []journal.Entry{{Decided: &journal.Decided{Decisions: earlier}}, {Stop: &stop}} {
		if err := j.Append(e); err != nil {
			t.Fatal(err)
		}
	}
	return j.Log()
}

// press types keys, in which a newline is Enter.
func press(m tea.Model, keys string) {
	for _, r := range keys {
		if r == '\n' {
			m.Update(tea.KeyPressMsg{Code: tea.KeyEnter})
		} else {
			m.Update(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
}

func TestEveryViewFitsItsScreenAndShowsEscapesAsText(t *testing.T) {
	const hostile = "a \x1b]8;;x\a \x1b[8m\u009b2J \r\u202e 計画計画 \tand a-word-too-long-for-a-narrow-screen\nmore"
	verdicts := evidence.Verdicts{{Path: hostile, Line: 1, Source: hostile, Citation: evidence.Citation{Quote: hostile}}, {Problem: hostile}}
	change := run.Change{
		Edit: doc.Edit{ID: "E1", Before: hostile, After: "b " + hostile}, Seat: hostile, Target: hostile, Summary: hostile, Reason: hostile,
		Fate: run.Standing, Facts: []run.Fact{{Claim: hostile, Evidence: verdicts}},
	}
	choice := run.Choice{ID: "Q1", Question: hostile, Details: []string{hostile}, Options: []string{hostile, "b"}}
	log := stopped(t, hostile, nil, journal.Stop{State: journal.Waiting, Choices: []run.Choice{choice}, Result: &run.Result{Changes: []run.Change{change}}})
	body, _ := json.Marshal([]string{hostile})
	markdown := hostile + "\n\n[a](&#27;[8m) <x:&#27;> &#x1b;[8m &#x202e; `\x1b[8m`\n\n<p>\x1b[8m\n\n```\n" + hostile + "\n```\n\na|b\n-|-\n&#27;|" + hostile
	ours := regexp.MustCompile("\x1b\\[((1|2|3|4|9|3[1-6]);?)*m")

	for _, s := range []Screen{{Width: 8, Height: 3}, {Width: 30, Height: 10, Plain: true}, {Width: 80, Height: 24}, {Width: 200, Height: 60}} {
		b := newBoard(s, log)
		for i := range 30 {
			name := fmt.Sprint(i, hostile)
			b.add(journal.Entry{Seat: name, Key: hostile, Answer: &journal.Answer{Final: true, Answer: run.Answer{Body: body, Evidence: verdicts}}})
			if i%2 == 0 {
				b.add(journal.Entry{Seat: name, Key: hostile, Reply: &journal.Reply{Message: seat.Message{Calls: []seat.ToolCall{{Name: hostile}}}}})
			}
		}
		if live := b.View().Content; strings.Count(live, "\n")+1 >= s.Height {
			t.Errorf("the live view fills a window of %d lines:\n%s", s.Height, live)
		}
		views := []string{
			b.View().Content, b.closing(), strings.Join(s.markdown(markdown), "\n"), s.Lines([]string{hostile}), s.Field("Note", hostile),
			s.Outcome("Done", hostile, false), s.Changes(hostile, change.Before, log.Status().Result),
		}
		w := newWalk(s, log, true)
		for _, keys := range []string{"", "\n", "n\x1b[8m", "\n"} {
			press(w, keys)
			views = append(views, w.View().Content)
		}
		for _, view := range views {
			for line := range strings.SplitSeq(view, "\n") {
				if !s.Plain {
					line = ours.ReplaceAllString(line, "")
				}
				if doc.Visible(line) != line || ansi.StringWidth(line) > s.Width {
					t.Errorf("at width %d, a line is too wide or has an escape: %q", s.Width, line)
				}
			}
		}
	}
}

func TestWrappingLosesNoWordAndKeepsItsStyle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		words := []string{"a", "retry", " ", " ", "\n", "`", "jobs/queue.go", "計画", "naïve", ", "}
		var b strings.Builder
		for range random.IntN(300) {
			b.WriteString(words[random.IntN(len(words))])
		}
		return b.String()
	}
	withoutAdded := func(spans []span) (all string) {
		for _, s := range spans {
			if s.style != added {
				all += s.text
			}
		}
		return all
	}
	for range 200 {
		before, after := text(), text()
		diff := wordDiff(before, after)
		width, ink := 2+random.IntN(40), ""
		for _, line := range fold(diff, width) {
			if ink += withoutAdded(line); widthOf(line...) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
		if strings.Join(strings.Fields(ink), "") != strings.Join(strings.Fields(before), "") {
			t.Fatalf("wrapping made %q of %q", ink, before)
		}
	}
}

func TestAHangingIndentCutsNothing(t *testing.T) {
	for width := 12; width < 40; width++ {
		if got := (Screen{Width: width, Plain: true}).Lines([]string{"  " + strings.Repeat("ab ", 40)}); strings.Count(got, "ab") != 40 {
			t.Errorf("at width %d:\n%s", width, got)
		}
	}
}

func TestARewriteShowsTheOldLinesThenTheNewWithTheirNumbers(t *testing.T) {
	p := unstyled.page()
	p.diff("Backfill\n\nevery-row-while-offline\n", "Dashboard\n\ngains-one-more-column\n", 7, glance)
	want := []string{"     - Backfill", "     - ", "     - every-row-while-offline", "   7 + Dashboard", "   8 + ", "   9 + gains-one-more-column"}
	if diff := cmp.Diff(want, p.lines); diff != "" {
		t.Error(diff)
	}
}

func TestEachReasonStandsUnderItsPartOfTheDiff(t *testing.T) {
	change := func(id, before, after string) run.Change {
		return run.Change{Edit: doc.Edit{ID: id, Before: before, After: after}, Summary: "mend", Target: "T", Seat: "s", Reason: "Why " + id, Fate: run.Standing}
	}
	got := unstyled.Changes("plan.md", "Call Dispatch.\nKeep.\nDrop this.\nKeep too.\n",
		&run.Result{Changes: []run.Change{change("E1", "Drop this.\n", ""), change("E2", "Dispatch", "Schedule")}})
	want := "plan.md\n" + strings.Repeat("─", 80) + `
   1 │ Call [-Dispatch-]{+Schedule+}.
  E2   mend · T · s
       Why E2

     - Drop this.
  E1   mend · T · s
       Why E1

`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAWalkRecordsOnlyWhatChangesAndChainsGoTogether(t *testing.T) {
	chain := func(fate run.Fate) *run.Result {
		return &run.Result{Text: "text", Changes: []run.Change{
			{Edit: doc.Edit{ID: "E1"}, Fate: fate}, {Edit: doc.Edit{ID: "E2", Needs: []string{"E1"}}, Fate: fate}, {Edit: doc.Edit{ID: "E3"}, Fate: run.Dropped},
		}}
	}
	done := journal.Stop{State: journal.Done, Applied: true, Result: chain(run.Standing)}
	gate := journal.Stop{State: journal.Waiting, Result: chain(run.Standing), Choices: []run.Choice{{ID: "PLAN", Options: []string{run.Accept, run.Reject}}}}
	panel := journal.Stop{State: journal.Waiting, Result: &run.Result{}, Choices: []run.Choice{
		{ID: "PANEL", Several: true, Options: []string{run.Accept, "a", "b", "c"}, Proposed: []string{"a", "b"}},
	}}
	for name, c := range map[string]struct {
		stop              journal.Stop
		earlier           []run.Decision
		keys, shows, want string
	}{
		"keeping what stands":           {stop: done, keys: "yy\n", shows: "0 decisions"},
		"a rejection takes its chain":   {stop: done, keys: "nno\ns\n", shows: "goes with E1", want: "E1=reject no;"},
		"keeping one keeps the chain":   {stop: done, keys: "nno\ny\n", shows: "0 decisions"},
		"quitting":                      {stop: done, keys: "nno\nqq", shows: "1 decision "},
		"a gate comes after its edits":  {stop: gate, keys: "sn\ny\n", shows: "goes with E2", want: "E2=reject ;PLAN=accept ;"},
		"a proposed panel is adjusted":  {stop: panel, keys: " jj \n", shows: "[ ] a", want: "PANEL=b,c ;"},
		"unwritten edits can be placed": {stop: journal.Stop{State: journal.Done, Result: chain(run.Standing)}, keys: "ssw", shows: "does not hold", want: "apply"},
		"a veto is taken back from either end": {
			stop: journal.Stop{State: journal.Done, Result: chain(run.Vetoed)}, earlier: []run.Decision{{ID: "E1", Option: run.Reject}},
			keys: "sy\n", shows: "kept", want: "E1=accept ;E2=accept ;",
		},
	} {
		w := newWalk(unstyled, stopped(t, "", c.earlier, c.stop), c.stop.State == journal.Done)
		press(w, c.keys)
		var all strings.Builder
		if w.decided.Apply {
			all.WriteString("apply")
		}
		for _, d := range w.decided.Decisions {
			fmt.Fprintf(&all, "%s=%s %s;", d.ID, d.Option, d.Because)
		}
		if got, view := all.String(), w.View().Content; got != c.want || !strings.Contains(view, c.shows) {
			t.Errorf("%s: decided %q, want %q, and %q in:\n%s", name, got, c.want, c.shows, view)
		}
	}
}

func TestMarkdownIsSetAndHidesNothing(t *testing.T) {
	source := "# Title\n\n3. [x] **done**, see [this](a.md) \\&amp; &lt;b>\n   - nested words that wrap under their bullet\n\n<!-- unseen -->\n\na|b\n-|-\n1|`2`\n"
	want := []string{
		" # Title", " ",
		" 3. [x] done, see this (a.md) &amp; <b>",
		"    • nested words that wrap under", "      their bullet", " ",
		" <!-- unseen -->", " ",
		" a │ b", " ──┼────", " 1 │ `2`",
	}
	if diff := cmp.Diff(want, Screen{Width: 40, Plain: true}.markdown(source)); diff != "" {
		t.Error(diff)
	}
}
