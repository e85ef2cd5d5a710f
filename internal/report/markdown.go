package report

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
)

// funcs serve record templates. Words from a user or a seat must pass through
// text, cell or code, which keep them on one line and free of markup.
var funcs = template.FuncMap{
	"text":      text,
	"cell":      func(s string) string { return pipes(text(s)) },
	"code":      code,
	"pipes":     pipes,
	"clip":      func(limit int, s string) string { return doc.Clip(doc.OneLine(s), limit) },
	"citation":  citation,
	"citations": citations,
	"base":      path.Base,
	"count":     doc.Count,
	"join":      strings.Join,
	"models":    Models,
	"spent":     Spent,
}

var (
	// markup matches a code span, which is kept, or what must be escaped:
	// inline marks, entities, and what turns a bare address into a link.
	markup = regexp.MustCompile("`[^`]+`+|[\\\\`*<\\[\\]~$@]|&[#\\w]+;|://|www\\.|\\b_+|_+\\b")
	// block matches what would open a heading, a quote, a list or a rule.
	block = regexp.MustCompile(`^(\d*)([#>+=-]|\b[.)])`)
)

// text returns s as one line of Markdown that shows as s does. Code spans, which
// seats use well, are the only markup left.
func text(s string) string {
	s = markup.ReplaceAllStringFunc(doc.Visible(doc.OneLine(s)), func(m string) string {
		switch {
		case len(m) == 1 || m[0] == '&' || m == "://":
			return `\` + m
		case m[0] == '_':
			return strings.Repeat(`\_`, len(m))
		case m == "www.":
			return `www\.`
		case strings.Count(m, "`") == 2:
			return m
		}
		return "\\`" + text(strings.Trim(m, "`")) + strings.Repeat("\\`", strings.Count(m, "`")-1)
	})
	return block.ReplaceAllString(s, `$1\$2`)
}

// code returns s as a code span.
func code(s string) string {
	s = doc.Visible(doc.OneLine(s))
	mark := strings.Repeat("`", doc.LongestRun(s, '`')+1)
	if len(mark) > 1 || s == "" {
		s = " " + s + " "
	}
	return mark + s + mark
}

// pipes makes a line of Markdown fit for a table cell.
func pipes(markdown string) string { return strings.ReplaceAll(markdown, "|", `\|`) }

func citation(v evidence.Verdict) string {
	if v.Absent != "" {
		return "no " + code(doc.Clip(v.Absent, 80)) + " in " + code(v.Place())
	}
	return code(v.Place())
}

// citations lists the first few of a claim's citations.
func citations(verdicts evidence.Verdicts) string {
	const most = 3
	var places []string
	for _, v := range verdicts {
		if place := citation(v); len(places) < most && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return strings.Join(places, ", ")
}
