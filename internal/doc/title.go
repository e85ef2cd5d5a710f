package doc

import (
	"regexp"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// A Markdown parser reads front matter as a rule and a heading.
var frontMatter = regexp.MustCompile(`(?s)\A---\n.*?\n---(\n|\z)`)

// Title returns the first top-level heading of a Markdown text, or "".
func Title(markdown string) string {
	source := []byte(frontMatter.ReplaceAllString(LF(markdown), ""))
	for n := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); n != nil; n = n.NextSibling() {
		if h, ok := n.(*ast.Heading); ok && h.Level == 1 {
			return OneLine(string(h.Lines().Value(source)))
		}
	}
	return ""
}
