// Package evidence checks citations against the repository.
//
// A citation that holds proves that some text stands at a place, or stands
// nowhere in a scope. Whether a claim follows from that is for readers to judge.
package evidence

import (
	"slices"

	"deliberate/internal/doc"
	"deliberate/internal/repo"
)

// A Citation is a seat's evidence for a claim: a place, with either text that
// stands there or text that does not.
type Citation struct {
	At     string `json:"at" jsonschema_description:"With quote: path:88 or path:88-90. With absent: a file or folder, or . for the whole repository."`
	Quote  string `json:"quote,omitempty" jsonschema_description:"Text copied exactly from those lines, without line numbers or ellipses."`
	Absent string `json:"absent,omitempty" jsonschema_description:"In place of quote: literal text, or a file name, that occurs nowhere in at."`
}

// A Verdict is the engine's finding on one citation.
type Verdict struct {
	Citation
	// Path, Line and End are where the quote truly stands. For an absence,
	// Path is the scope and there are no lines.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	End  int    `json:"end,omitempty"`
	// Source is the text of those lines, cut and marked if it is long.
	Source string `json:"source,omitempty"`
	// Problem tells the seat how to mend a citation that does not hold.
	Problem string `json:"problem,omitempty"`
}

// Holds reports whether the citation was checked and found true.
func (v Verdict) Holds() bool { return v.Problem == "" && v.Path != "" }

// Place returns "a/b.go:88", "a/b.go:88-90", or the scope of an absence. For a
// citation that does not hold, it returns what the seat wrote.
func (v Verdict) Place() string {
	switch {
	case v.Path == "":
		return v.At
	case v.Line == 0:
		return v.Path
	}
	return repo.Span{Path: v.Path, From: v.Line, To: v.End}.Place()
}

// Brief returns the place of a quote, or what is absent from where.
func (v Verdict) Brief() string {
	if v.Absent != "" {
		return "no " + doc.Clip(doc.OneLine(v.Absent), 80) + " in " + v.Place()
	}
	return v.Place()
}

// Verdicts are the findings on one answer's citations.
type Verdicts []Verdict

// Of returns the verdict on c. A citation that was never checked does not hold.
func (vs Verdicts) Of(c Citation) Verdict {
	if i := slices.IndexFunc(vs, func(v Verdict) bool { return v.Citation == c }); i >= 0 {
		return vs[i]
	}
	return Verdict{Citation: c, Problem: "this citation was never checked"}
}

// All returns the verdicts on the given citations, in their order.
func (vs Verdicts) All(citations []Citation) (all Verdicts) {
	for _, c := range citations {
		all = append(all, vs.Of(c))
	}
	return all
}

// Hold reports whether there is a citation, and every one holds.
func (vs Verdicts) Hold() bool {
	return len(vs) > 0 && !slices.ContainsFunc(vs, func(v Verdict) bool { return !v.Holds() })
}

// Briefs returns the distinct results of [Verdict.Brief].
func (vs Verdicts) Briefs() (briefs []string) {
	for _, v := range vs {
		if brief := v.Brief(); !slices.Contains(briefs, brief) {
			briefs = append(briefs, brief)
		}
	}
	return briefs
}
