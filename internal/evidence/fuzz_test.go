package evidence

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"deliberate/internal/repo"
	"deliberate/internal/repo/repotest"
)

func FuzzACitationHoldsOnlyIfItIsTrue(f *testing.F) {
	f.Add(jobs, "a.go:3-4", "schedule(job Job, delay int)", "")
	f.Add(jobs, "./a.go#L6", `log("it's "late"")`, "")
	f.Add("one line\r\nand another\r\n", "a.go:9:2", "line and", "")
	f.Add(jobs, "a.go", "", "dispatch(")
	code := repotest.New(f, nil, repo.Mount{Path: "a.go"})
	f.Fuzz(func(t *testing.T, text, at, quote, absent string) {
		c := Checker{View: code.WithText("a.go", text).View(repo.Territory{})}
		v := verdict(t, c, Citation{at, quote, absent})
		text, _ = c.View.Read("a.go") // as a seat sees it
		lines := repo.Lines(text)
		switch {
		case !v.Holds():
			if v.Problem == "" {
				t.Fatalf("%+v fails for no reason", v)
			}
		case v.Line == 0:
			if v.Path == "a.go" && strings.Contains(text, absent) {
				t.Fatalf("%+v holds, though the text is there", v)
			}
		case !strings.Contains(squeeze(strings.Join(lines[v.Line-1:v.End], "\n")), squeeze(quote)):
			t.Fatalf("%+v holds, though the quote is not on those lines", v)
		default:
			holds(t, c, Citation{At: v.Place(), Quote: quote}, v.Place())
		}
	})
}

func FuzzNoCitationThatAProtocolSeesGoesUnchecked(f *testing.F) {
	f.Add(`{"facts":[{"evidence":[{"at":"a","quote":"b"}]},null],"FACTS":[{"Evidence":[{"absent":"c"}]}],"one":{"evidence":[{}]},"one":null}`)
	f.Fuzz(func(t *testing.T, answer string) {
		found := In([]byte(answer))
		type fact struct{ Evidence []Citation }
		var decoded struct {
			Facts []fact
			One   fact
		}
		if json.Unmarshal([]byte(answer), &decoded) != nil {
			return
		}
		for _, f := range append(decoded.Facts, decoded.One) {
			for _, c := range f.Evidence {
				if !slices.Contains(found, c) {
					t.Fatalf("%+v is not among %+v", c, found)
				}
			}
		}
	})
}
