package main

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// A manualPage is what the tests need of a Markdown file.
type manualPage struct {
	blocks, spans  []string // the commands in code blocks, and inline
	links, anchors []string
}

var (
	// invocation finds a command at the start of a line, or after a prompt, a pipe, && or --.
	invocation = regexp.MustCompile(`(?m)(?:^\s*|(?:\$|\||&&|--) )(deliberate .*?)(?:\s+#.*)?$`)
	// notInAnchor is what GitHub leaves out of a heading's anchor.
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// eachPage runs a subtest for the README, and for every page that docs holds.
func eachPage(t *testing.T, test func(t *testing.T, path string, page manualPage)) {
	root := filepath.Join("..", "..")
	paths, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	must(t, err)
	for _, path := range append(paths, filepath.Join(root, "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, readManualPage(t, path)) })
	}
}

func readManualPage(t *testing.T, path string) manualPage {
	source, err := os.ReadFile(path)
	must(t, err)
	return parseManualPage(source)
}

func parseManualPage(source []byte) (p manualPage) {
	commands := func(code string) (found []string) {
		for _, match := range invocation.FindAllStringSubmatch(code, -1) {
			found = append(found, match[1])
		}
		return found
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it never fails
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			p.blocks = append(p.blocks, commands(strings.ReplaceAll(string(node.Lines().Value(source)), "\\\n", ""))...)
		case *ast.CodeSpan:
			var code []byte
			for part := node.FirstChild(); part != nil; part = part.NextSibling() {
				code = append(code, part.(*ast.Text).Value(source)...)
			}
			p.spans = append(p.spans, commands(strings.ReplaceAll(string(code), "\n", " "))...)
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			title := notInAnchor.ReplaceAllString(string(node.Lines().Value(source)), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(strings.ToLower(title), " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return p
}

// spellings expands a synopsis: once bare, and once for each alternative in each of its brackets.
func spellings(synopsis string) []string {
	var bare string
	var options [][2]string // the bare text before a bracket, and one of its alternatives
	depth, from, quote := 0, 0, rune(0)
	for i, c := range synopsis {
		if quote == 0 && (c == ']' || c == '|') && depth == 1 {
			options, from = append(options, [2]string{bare, strings.Trim(synopsis[from:i], " .")}), i+1
		}
		switch {
		case quote == 0 && c == '[':
			if depth++; depth == 1 {
				from = i + 1
			}
		case quote == 0 && c == ']':
			depth--
		case depth == 0:
			bare += string(c)
			if c == quote {
				quote = 0
			} else if quote == 0 && (c == '"' || c == '\'') {
				quote = c
			}
		}
	}
	all := []string{strings.Join(strings.Fields(bare), " ")}
	for _, o := range options {
		all = append(all, spellings(o[0]+o[1]+bare[len(o[0]):])...)
	}
	return all
}

func TestCommandsAreFoundAndSpeltOutWhereverAPageHasThem(t *testing.T) {
	page := parseManualPage([]byte("Type `deliberate\nruns`.\n\n    deliberate a '[x]' # why\n\n" +
		"```\n$ deliberate b \\\n [-c [N=]R | -d ...] E\ndeliberate: an error\ncat x | deliberate f -\n```\n"))
	got := page.spans
	for _, synopsis := range page.blocks {
		got = append(got, spellings(synopsis)...)
	}
	want := []string{
		"deliberate runs", "deliberate a '[x]'",
		"deliberate b E", "deliberate b -c R E", "deliberate b -c N=R E", "deliberate b -d E", "deliberate f -",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryRelativeLinkInTheManualResolves(t *testing.T) {
	eachPage(t, func(t *testing.T, path string, page manualPage) {
		for _, link := range page.links {
			u, err := url.Parse(link)
			must(t, err)
			if u.IsAbs() {
				continue
			}
			target := path
			if u.Path != "" {
				target = filepath.Join(filepath.Dir(path), u.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", link, err)
			} else if u.Fragment != "" && filepath.Ext(target) == ".md" && !slices.Contains(readManualPage(t, target).anchors, u.Fragment) {
				t.Errorf("%s: the page has no such heading", link)
			}
		}
	})
}
