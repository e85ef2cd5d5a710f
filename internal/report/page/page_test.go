package page

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/journal"
	"deliberate/internal/repo"
	"deliberate/internal/run"
	"deliberate/internal/seat"
)

type object = map[string]any

// logOf stores a run in project, and reads it back as `show` would.
func logOf(t *testing.T, project, plan string, entries ...journal.Entry) *journal.Log {
	t.Helper()
	artifact := journal.Artifact{Mount: repo.Mount{Path: "plan.md", Text: plan}, File: "plan.md"}
	dir, err := journal.Create(project, "test", journal.Start{Protocol: "revise", Repo: ".", Artifact: artifact})
	must(t, err)
	j, err := journal.Open(t.Context(), dir)
	must(t, err)
	for _, e := range entries {
		must(t, j.Append(e))
	}
	must(t, j.Close())
	log, err := journal.Read(dir)
	must(t, err)
	return log
}

func answer(key string, body any, problems ...string) journal.Entry {
	data, _ := json.Marshal(body)
	_, seat, _ := strings.Cut(key, "/")
	return journal.Entry{Key: key, Seat: seat, Answer: &journal.Answer{Answer: run.Answer{Body: data, Problems: problems}, Final: true}}
}

func done(result run.Result) journal.Entry {
	return journal.Entry{Stop: &journal.Stop{State: journal.Done, Result: &result, Applied: true}}
}

func render(t *testing.T, log *journal.Log) string {
	t.Helper()
	data, err := Render(log, func(args ...string) string { return strings.Join(args, " ") })
	must(t, err)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// holds checks that page matches each pattern, or does not where it begins with "!".
func holds(t *testing.T, page string, patterns ...string) {
	t.Helper()
	_, body, _ := strings.Cut(page, "<body>")
	for _, p := range patterns {
		pattern, negated := strings.CutPrefix(p, "!")
		if regexp.MustCompile("(?s)"+pattern).MatchString(body) == negated {
			t.Errorf("the page fails %s:\n%s", p, body)
		}
	}
}

// everywhere returns a run that has words in each place that the page shows.
func everywhere(t *testing.T, project, words string) *journal.Log {
	t.Helper()
	plan := "# " + words + "\n\nold " + words + "\n"
	sources := evidence.Verdicts{{Path: words, Line: 1, Source: words}, {Path: words, Citation: evidence.Citation{Absent: words}}}
	fact := run.Fact{ID: words, Seat: words, Claim: words, Evidence: sources}
	change := run.Change{
		Edit: doc.Edit{ID: "E1", Before: "old ", After: words}, Fate: run.Standing,
		Seat: words, Target: words, Summary: words, Reason: words, Facts: []run.Fact{fact},
	}
	mark := object{"reviewer": words, "want": words, "comment": words, "passage": doc.Passage{Start: 2, End: len(plan)}}
	stop := done(run.Result{
		Outcome: words, Reason: words, Notes: []string{words}, Changes: []run.Change{change},
		Outputs: []run.Output{{Text: fmt.Sprintf("%[1]s\n\n| a |\n|--:|\n| %[1]s |\n\n```%[1]s\n%[1]s\n```\n", words)}},
		Detail: object{
			"title": words, "facts": []run.Fact{fact},
			"findings": []object{{"id": words, "severity": words, "message": words, "fix": words, "evidence": sources}},
			"disputes": []object{{"topic": words, "positions": []string{words}}},
			"struck":   []object{{"what": words, "why": words}},
			"reviews":  []object{{"reviewer": words, "summary": words, "marks": []object{mark}}},
			"tensions": []object{{"title": words, "sides": []object{mark}}},
		},
	})
	stop.Stop.Files, stop.Stop.Record = []string{"new.md"}, "record.md"
	return logOf(t, project, plan,
		answer("r1/a", object{"stance": words, words: []object{{words: words}}}),
		answer("r1/"+words, object{"stance": words}, words),
		answer("r2/a", object{"stance": "accept"}), stop)
}

// markup returns text that would run, load or link to something under base if it were obeyed.
func markup(base string) string {
	return strings.ReplaceAll(`"><script>document.title='ran'</script><img src=BASE/img onerror="document.title='ran'">`+
		` </style></title></svg><style>@import "BASE/css"</style> ![i](BASE/md) [l](BASE/link) <BASE/auto> &#x202e;`+"\x1b[2J\u202e", "BASE", base)
}

func TestMarkupAndControlCharactersStayText(t *testing.T) {
	page := render(t, everywhere(t, t.TempDir(), markup("http://localhost")))
	holds(t, page, `!<(script|img|style)`, `!href="[^#]`, "![\x1b\u202e]", `\\x1b\[2J\\u202e`,
		`class="document"><p>[^\n]*&lt;script&gt;[^\n]*!\[i\]\(http://localhost/md\)`)
}

func TestThePageTellsNobodyWhereTheProjectIs(t *testing.T) {
	project, home := filepath.Join(t.TempDir(), "ann & bo"), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	must(t, os.Mkdir(project, 0o700))
	page := html.UnescapeString(render(t, logOf(t, project, "", journal.Entry{Stop: &journal.Stop{
		State: journal.Stopped, Causes: []string{fmt.Sprintf("read %[1]s/a.go %[1]s %[2]s/key, not src%[2]s", project, home)},
	}})))
	holds(t, page, regexp.QuoteMeta("read ./a.go . ~/key, not src"+home))
}

func TestPromptsAndToolResultsStayOut(t *testing.T) {
	sent := seat.Message{Text: "the dossier", Results: []seat.ToolResult{{Text: "uncited code"}}}
	log := logOf(t, t.TempDir(), "",
		journal.Entry{Seat: "a", Key: "r1/a", Sent: &journal.Sent{System: "the brief", Message: sent}},
		journal.Entry{Seat: "a", Key: "r1/a", Reply: &journal.Reply{Message: seat.Message{Text: "no JSON here"}}},
		journal.Entry{Seat: "a", Key: "r1/a", Answer: &journal.Answer{Answer: run.Answer{Problems: []string{"no object"}}}},
		answer("r1/a", json.RawMessage(`{"z": "first", "a": "second"}`)))
	holds(t, render(t, log), `!the dossier|the brief|uncited code`, `sent back.*no object.*no JSON here.*first.*second`)
}

func TestAnUnfinishedRunNeverLooksLikeAResult(t *testing.T) {
	result := &run.Result{Outcome: "converged", Changes: []run.Change{{Edit: doc.Edit{ID: "E1", Before: "five", After: "three"}, Fate: run.Standing}}}
	for want, stop := range map[string]journal.Stop{
		`the run stopped.*no quorum.*resume \S+-test`: {State: journal.Stopped, Causes: []string{"no quorum"}, Result: result},
		`waiting for 1 host seat.*next \S+-test`:      {State: journal.Waiting, Hosts: []string{"a"}},
		`your decision.*--choose Q1=b.*Proposed changes`: {
			State: journal.Waiting, Result: result, Choices: []run.Choice{{ID: "Q1", Options: []string{"a", "b"}}},
		},
	} {
		page := render(t, logOf(t, t.TempDir(), "five\n", journal.Entry{Stop: &stop}))
		holds(t, page, `No verdict.*`+want, `!converged|written to|<h2>Changes`)
	}
	log := logOf(t, t.TempDir(), "")
	holds(t, render(t, log), `No verdict.*the process ended`)
	j, err := journal.Open(t.Context(), log.Dir)
	must(t, err)
	defer j.Close()
	log, err = journal.Read(log.Dir)
	must(t, err)
	holds(t, render(t, log), `No verdict yet: the run is running`)
}

func TestEachChangeOpensOntoItsGroundsAndItsVeto(t *testing.T) {
	source := evidence.Verdict{Citation: evidence.Citation{Quote: "Max = 3"}, Path: "q.go", Line: 9, End: 9, Source: "\t\tconst Max = 3"}
	log := logOf(t, t.TempDir(), "a\nb\nc\nd\nTry five times.\nShip it.\n", done(run.Result{Outcome: "central", Changes: []run.Change{
		{Edit: doc.Edit{ID: "E1", Before: "five", After: "four"}, Fate: run.Standing, Reason: "The limit.", Facts: []run.Fact{{Evidence: evidence.Verdicts{source}}}},
		{Edit: doc.Edit{ID: "E2", Before: "four", After: "three", Needs: []string{"E1"}}, Fate: run.Standing},
		{Edit: doc.Edit{ID: "E3", Before: "Ship it.", After: "Hold it."}, Fate: run.Dropped, Because: "outvoted"},
	}}))
	holds(t, render(t, log), `2 edits, written to plan.md; 1 dropped`, `!--reject E3`,
		`3 unchanged lines.*Try <del>five</del><ins>three</ins> times.*The limit\..*q.go:9.*<code>const <b>Max = 3</b>.*falls with E2.*--reject E1`,
		`Not in the text above.*<del>Ship</del><ins>Hold</ins>.*outvoted`)
}

func TestMarksStandBesideTheirParagraphs(t *testing.T) {
	mark := func(want string, start, end int) object {
		return object{"want": want, "comment": want + " it", "passage": doc.Passage{Start: start, End: end}}
	}
	reviews := []object{{"marks": []object{mark("expand", 17, 21), mark("keep", 4, 13)}}, {"marks": []object{mark("cut", 0, 7)}}}
	log := logOf(t, t.TempDir(), "One two three\r\n\r\nFour.", done(run.Result{Detail: object{"reviews": reviews}}))
	holds(t, render(t, log), `"cut">One </mark><mark class="rework">two</mark><sup><a href="#mark-1".*"keep"> three</mark>.*cut it.*keep it.*>Four</mark>.*expand it`)
}

func TestOnlyAPageIsReplaced(t *testing.T) {
	dir := t.TempDir()
	page, plan := filepath.Join(dir, "run.html"), filepath.Join(dir, "index.html")
	must(t, os.WriteFile(plan, []byte("<!DOCTYPE html>\nmine"), 0o600))
	must(t, Write(page, []byte(signature+"first")))
	must(t, Write(page, []byte(signature+"second")))
	for path, want := range map[string]string{plan: "mine", dir: ""} {
		err := Write(path, []byte(signature))
		if data, _ := os.ReadFile(path); err == nil || !strings.HasSuffix(string(data), want) {
			t.Errorf("writing over %s gave %v, and left %q", path, err, data)
		}
	}
}
