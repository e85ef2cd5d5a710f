package page

import (
	"html/template"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"deliberate/internal/doc"
	"deliberate/internal/report"
)

// A document is a file that the run wrote.
type document struct {
	Name string
	Body template.HTML // empty if the file is no longer as the run wrote it
	Open bool
}

// Documents returns the run's outputs, and its record last. The first is open
// if it is what the run was for, as a new plan or an answer is.
func (v *view) Documents() (documents []document, err error) {
	if v.Stop.Record == "" {
		return nil, nil
	}
	for i, file := range append(slices.Clone(v.Stop.Files), v.Stop.Record) {
		source := ""
		if i < len(v.Result.Outputs) {
			source = v.Result.Outputs[i].Text
		}
		if source == "" {
			source = report.WithoutLedger(v.placed(file))
		}
		if ext := path.Ext(file); source != "" && (ext == ".patch" || ext == ".diff") {
			source = doc.Fence(source)
		}
		body, err := rendered(source)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document{Name: filepath.Base(file), Body: body})
	}
	documents[0].Open = v.Done() && v.Log.Start.Artifact.Path == "" && (len(v.Stop.Files) > 0 || len(v.Detail.Findings) == 0)
	return documents, nil
}

// placed returns the text of a file of the run's own, or "" unless it is as the
// run wrote it. What stands there now may be another run's, or private.
func (v *view) placed(file string) string {
	if info, err := os.Lstat(v.Log.Abs(file)); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, err := os.ReadFile(v.Log.Abs(file))
	if err != nil || !v.Log.Wrote(v.Log.Abs(file), data) {
		return ""
	}
	return string(data)
}

// markdown has no parser for HTML, links or images, which therefore stay text.
var markdown = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewEmphasisParser(), 500),
		),
	)),
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignNone))),
)

// rendered returns Markdown as HTML, with its headings below the page's own.
func rendered(source string) (template.HTML, error) {
	data := []byte(doc.LF(source))
	root := markdown.Parser().Parse(text.NewReader(data))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor never fails
		switch n := n.(type) {
		case *ast.Heading:
			if entering {
				n.Level = min(n.Level+2, 6)
			}
		case *ast.FencedCodeBlock:
			n.Info = nil // it would go into an attribute
		}
		return ast.WalkContinue, nil
	})
	var b strings.Builder
	err := markdown.Renderer().Render(&b, data, root)
	return template.HTML(b.String()), err
}
