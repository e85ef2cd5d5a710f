package consensus

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"deliberate/internal/doc"
)

// scenarios is how many ways to fail a pre-mortem must give.
const scenarios = 3

var (
	testLevels = []string{"unit", "integration", "e2e", "observability"}
	numbered   = regexp.MustCompile(`(?i)^\W*(task )?\d`)
	taskFields = []*regexp.Regexp{regexp.MustCompile(`(?i)\bfiles?\W*:\W*\w`), regexp.MustCompile(`(?i)\bverif\w+\W*:\W*\w`)}
)

// checkForm returns what a plan lacks. It is run on the text itself, after each
// revision too, so no edit can take away what the draft had to have.
func checkForm(plan string, deliberate bool) (problems []string) {
	if doc.Title(plan) == "" {
		problems = append(problems, `the plan needs a title, as a "# " heading`)
	}
	tasks := items(plan, "tasks")
	if len(tasks) == 0 {
		problems = append(problems, `the plan needs a "## Tasks" section with numbered tasks`)
	}
	for i, task := range tasks {
		if !numbered.MatchString(task) || slices.ContainsFunc(taskFields, func(field *regexp.Regexp) bool { return !field.MatchString(task) }) {
			problems = append(problems, fmt.Sprintf(`task %d needs its number, a "Files:" line and a "Verify:" line`, i+1))
		}
	}
	if !deliberate {
		return problems
	}
	if len(items(plan, "pre-mortem")) < scenarios {
		problems = append(problems, fmt.Sprintf(`the plan needs a "## Pre-mortem" section that lists %d scenarios`, scenarios))
	}
	tests := items(plan, "test plan")
	for _, level := range testLevels {
		if !slices.ContainsFunc(tests, regexp.MustCompile(`(?i)^\W*`+level+`\W+\w`).MatchString) {
			problems = append(problems, fmt.Sprintf(`the plan needs a "## Test Plan" section with an item "- %s: ..."`, level))
		}
	}
	return problems
}

// items returns the source of the parts of a "##" section: its "###"
// subsections, or if it has none, the items of its lists.
func items(plan, section string) []string {
	source := []byte(plan)
	var headings, listed []int // where each starts
	inside, end := false, len(plan)
	for n := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); n != nil && end == len(plan); n = n.NextSibling() {
		h, isHeading := n.(*ast.Heading)
		switch {
		case !inside:
			inside = isHeading && h.Level == 2 && strings.EqualFold(string(h.Lines().Value(source)), section)
		case isHeading && h.Level <= 2:
			end = h.Pos()
		case isHeading && h.Level == 3:
			headings = append(headings, h.Pos())
		case n.Kind() == ast.KindList:
			for item := n.FirstChild(); item != nil; item = item.NextSibling() {
				listed = append(listed, item.Pos())
			}
		}
	}
	starts := headings
	if len(starts) == 0 {
		starts = listed
	}
	parts := make([]string, len(starts))
	for i, start := range slices.Backward(starts) {
		parts[i], end = plan[start:end], start
	}
	return parts
}
