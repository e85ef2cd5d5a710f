package evidence

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"deliberate/internal/repo"
	"deliberate/internal/repo/repotest"
)

const jobs = `package api

func schedule(job Job,
	delay int) error {
	db.stop()
	log("it’s “late”")
	db.stop()
	return nil
}
`

// checker serves a seat that owns api, beside one that owns web and docs.
func checker(t *testing.T) Checker {
	r := repotest.New(t, map[string]string{
		"api/jobs.go": jobs, "api/store/stats.go": "package store", "img/logo.png": "\x00",
		"web/hidden.ts": "renderWidget(theirs)", ".env": "TOKEN=swordfish", ".gitignore": "*.log", "api/run.log": "logged(once)",
		"docs/plan.revised.md": "dispatch(job)", "deliberations/plan-deliberation.md": "dispatch(job)",
		"adversarial-reviews/plan-validation-2.md": "dispatch(job)",
	}, repo.Mount{Path: "docs/plan.md", Text: "Call dispatch(job)."}, repo.Mount{Path: "spec.md", Text: "Must dispatch(job).", Outside: true})
	return Checker{View: r.View(repo.Territory{Own: []string{"api"}, Others: []string{"web", "docs"}}), Artifact: "docs/plan.md"}
}

func verdict(t *testing.T, c Checker, citation Citation) Verdict {
	t.Helper()
	verdicts, err := c.Check(t.Context(), []Citation{citation})
	if err != nil {
		t.Fatal(err)
	}
	return verdicts.Of(citation)
}

func holds(t *testing.T, c Checker, citation Citation, place string) {
	t.Helper()
	if v := verdict(t, c, citation); !v.Holds() || v.Place() != place {
		t.Errorf("%+v, want it to hold at %s", v, place)
	}
}

func fails(t *testing.T, c Checker, citation Citation, reason string) {
	t.Helper()
	v := verdict(t, c, citation)
	if v.Holds() || !strings.Contains(v.Problem, reason) {
		t.Errorf("%+v, want it to fail with %q", v, reason)
	}
	for _, withheld := range []string{"hidden", "theirs", "swordfish"} {
		if strings.Contains(v.Problem+v.Source+v.Path, withheld) && !strings.Contains(citation.At, withheld) {
			t.Errorf("%+v reveals %q", v, withheld)
		}
	}
}

func quote(at, text string) Citation  { return Citation{At: at, Quote: text} }
func absent(at, text string) Citation { return Citation{At: at, Absent: text} }

func TestAQuoteHoldsOnItsLinesInEveryFormOfPlace(t *testing.T) {
	c := checker(t)
	for _, at := range []string{"api/jobs.go:7", "api/jobs.go:6-99", `api\jobs.go:7`, "./api/jobs.go#L7", "api/jobs.go#L6-L8", "api/jobs.go:7:2"} {
		holds(t, c, quote(at, "db.stop()"), "api/jobs.go:7")
	}
}

func TestWhitespaceAndTheShapeOfQuotationMarksDoNotCount(t *testing.T) {
	c := checker(t)
	holds(t, c, quote("api/jobs.go:3", "schedule( job  Job, delay int )"), "api/jobs.go:3-4")
	holds(t, c, quote("api/jobs.go:6", `log("it's "late"")`), "api/jobs.go:6")
	fails(t, c, quote("api/jobs.go:3", "func sche dule"), "nowhere")
}

func TestAVerdictCarriesTheWholeSourceLines(t *testing.T) {
	if v := verdict(t, checker(t), quote("api/jobs.go:3", "Job, delay")); v.Source != "func schedule(job Job,\n\tdelay int) error {" {
		t.Errorf("source is %q", v.Source)
	}
	long := repotest.New(t, map[string]string{"min.js": strings.Repeat("é;", 9000) + "needle();" + strings.Repeat("é;", 9000)})
	v := verdict(t, Checker{View: long.View(repo.Territory{})}, quote("min.js:1", "needle()"))
	if len(v.Source) > maxSource+100 || !strings.Contains(v.Source, "needle()") {
		t.Errorf("source of a long line is %q", v.Source)
	}
}

func TestOnlyAQuoteThatStandsOnceIsMoved(t *testing.T) {
	c := checker(t)
	for _, at := range []string{"api/jobs.go", "api/jobs.go:1", "api/jobs.go:0", "api/jobs.go:99999999999999999999"} {
		holds(t, c, quote(at, "return nil"), "api/jobs.go:8")
		fails(t, c, quote(at, "db.stop()"), "lines 5, 7")
	}
}

func TestAFalseQuoteGetsWhatReallyStandsThere(t *testing.T) {
	c := checker(t)
	fails(t, c, quote("api/jobs.go:3", "func dispatch("), "func schedule(job Job,")
	fails(t, c, quote("api/jobs.go:50", "func dispatch("), "ends at line 9")
	fails(t, c, quote("api/job.go:3", "func schedule("), "nearest is api/jobs.go")
}

func TestAQuoteTooShortToIdentifyAnythingFails(t *testing.T) {
	c := checker(t)
	for _, text := range []string{"}", "err", "return", "package", ") error {", "db"} {
		fails(t, c, quote("api/jobs.go:1-9", text), "too short")
	}
}

func TestACitationHasAPlaceAndExactlyOneKindOfText(t *testing.T) {
	c := checker(t)
	fails(t, c, Citation{"api/jobs.go:5", "db.stop()", "dispatch"}, "both")
	fails(t, c, Citation{"api/jobs.go:5", " ", "\n"}, "neither")
	fails(t, c, absent("", "dispatch"), "at is empty")
}

func TestWhatCannotBeReadCannotBeCited(t *testing.T) {
	c := checker(t)
	for at, reason := range map[string]error{
		"web/hidden.ts": repo.ErrForeign, ".env": repo.ErrSecret, "api/run.log": repo.ErrIgnored,
		"../api/jobs.go": repo.ErrEscapes, c.View.Repo().Root() + "/api/jobs.go": repo.ErrAbsolute,
	} {
		fails(t, c, quote(at+":1", "renderWidget("), reason.Error())
		fails(t, c, absent(at, "dispatch("), reason.Error())
	}
}

func TestEverySeatMayCiteTheArtifactUnshown(t *testing.T) {
	c := checker(t)
	c.Tracked = true
	holds(t, c, quote("docs/plan.md:1", "Call dispatch"), "docs/plan.md:1")
	holds(t, c, quote("spec.md", "Must dispatch"), "spec.md:1")
	holds(t, c, absent("docs/plan.md", "rollback"), "docs/plan.md")
	fails(t, c, absent("docs/plan.md", "dispatch"), "docs/plan.md:1")
}

func TestTrackedSeatsCiteOnlyLinesThatTheyWereShown(t *testing.T) {
	c := checker(t)
	c.Tracked, c.Shown = true, []repo.Span{{Path: "api/jobs.go", From: 1, To: 3}, {Path: "other.go", From: 1, To: 9}}
	both := quote("api/jobs.go:3", "job Job, delay int")
	fails(t, c, both, "not been shown api/jobs.go:3-4")
	fails(t, c, quote("api/jobs.go:1", "return nil"), "not been shown api/jobs.go:8")
	fails(t, c, quote("api/jobs.go:5", "db.start()"), "read api/jobs.go:5")
	c.Shown = append(c.Shown, repo.Span{Path: "api/jobs.go", From: 4, To: 4})
	holds(t, c, both, "api/jobs.go:3-4")
}

func TestAnAbsenceIsLiteralButWhitespaceFlexible(t *testing.T) {
	c := checker(t)
	holds(t, c, absent("api/", "dispatch("), "api")
	holds(t, c, absent("api", "db.st.p"), "api")
	fails(t, c, absent("api", "schedule (job Job, delay"), "api/jobs.go:3-4")
}

func TestAnAbsenceNeedsAScopeWithTextInIt(t *testing.T) {
	c := checker(t)
	fails(t, c, absent("apj", "dispatch("), "nearest is api")
	fails(t, c, absent("img", "dispatch("), "no text file")
	fails(t, c, absent("deliberations", "dispatch("), "no text file")
}

func TestAFolderSearchSkipsTheArtifactOurRecordsAndOutsideMounts(t *testing.T) {
	holds(t, checker(t), absent(".", "dispatch("), ".")
}

func TestAnAbsenceFailsOnAFileOrFolderOfThatName(t *testing.T) {
	c := checker(t)
	fails(t, c, absent(".", "stats.go"), "api/store/stats.go")
	fails(t, c, absent("api/store", "store/stats.go"), "api/store/stats.go")
	fails(t, c, absent(".", "img/"), "img/logo.png")
	fails(t, c, absent("api", "run.log"), "cannot be confirmed")
	holds(t, c, absent("api", "ats.go"), "api")
	holds(t, c, absent("api/store", "api"), "api/store")
}

func TestAPartlyForeignScopeIsSearchedWholeAndRevealsNothing(t *testing.T) {
	c := checker(t)
	fails(t, c, absent("web", "dispatch("), repo.ErrForeign.Error())
	fails(t, c, absent(".", "renderWidget"), "another seat's territory")
	fails(t, c, absent(".", "hidden.ts"), "another seat's territory")
	holds(t, c, absent(".", "swordfish"), ".") // a secret cannot be guessed this way
}

func TestAnAbsenceIsUnconfirmedPastATextFileTooLargeToSearch(t *testing.T) {
	filler := strings.Repeat("x", repo.MaxFileSize+1)
	r := repotest.New(t, map[string]string{"a/a.go": "a", "a/dump.sql": filler, "b/b.go": "b", "b/film": "\x00" + filler})
	c := Checker{View: r.View(repo.Territory{})}
	fails(t, c, absent("a", "dispatch("), "a/dump.sql is too large")
	holds(t, c, absent("b", "dispatch("), "b")
}

func TestOnlyACheckedCitationHolds(t *testing.T) {
	c, citation := checker(t), quote("api/jobs.go:5", "db.stop()")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	verdicts, err := c.Check(ctx, []Citation{citation})
	if !errors.Is(err, context.Canceled) || verdicts.Of(citation).Holds() || (Verdict{}).Holds() {
		t.Errorf("got %+v, %v", verdicts, err)
	}
}

func TestRecheckTellsWhatChangedFromWhatMoved(t *testing.T) {
	c := checker(t)
	gone, appeared := quote("api/jobs.go:3", "func schedule("), absent("api", "dispatch(")
	repotest.Write(t, c.View.Repo().Root(), map[string]string{"api/jobs.go": "\n\n" + strings.Replace(jobs, "schedule", "dispatch", 1)})
	now, err := c.Recheck(t.Context(), []Citation{gone, quote("api/jobs.go:8", "return nil"), appeared})
	if err != nil || len(now) != 3 || now[0].Status != Gone || now[1].Status != Moved || now[1].Now != "api/jobs.go:10" || now[2].Status != Gone {
		t.Errorf("got %+v, %v", now, err)
	}
}

func TestTextIsEitherQuotableOrAbsentAndNeverBoth(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	tokens := []string{"alpha", "beta(", "gämma", "x_1);", "“delta”", "世界"}
	gaps := []string{" ", "\t", "\n", "\r\n\n  "}
	random := func(n int) (s string) {
		for range n {
			s += tokens[rng.IntN(len(tokens))] + gaps[rng.IntN(len(gaps))]
		}
		return s
	}
	file := random(150)
	c := Checker{View: repotest.New(t, map[string]string{"src/f": file}).View(repo.Territory{})}
	flat := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	for range 300 {
		text := random(2 + rng.IntN(3))
		stands := strings.Contains(flat(file), flat(text))
		q, a := verdict(t, c, quote("src/f:1-999", text)), verdict(t, c, absent("src", text))
		if q.Holds() != stands || a.Holds() == stands {
			t.Fatalf("stands: %v\n%+v\n%+v", stands, q, a)
		}
		if stands {
			holds(t, c, quote(fmt.Sprintf("src/f:%d", q.Line), q.Source), q.Place())
		}
	}
}
