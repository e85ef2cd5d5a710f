package tui

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"deliberate/internal/doc"
)

// A typesetter puts one Markdown document on a page. HTML stays as it was
// written, and a link shows where it leads.
type typesetter struct {
	*page
	source []byte
	// first goes before the next line, and rest before those after it.
	first, rest []span
}

var frontMatter = regexp.MustCompile(`(?s)^---\n.*?\n---\n`)

func (s Screen) markdown(source string) []string {
	source = doc.LF(source)
	t := &typesetter{page: s.column(), first: []span{margin}, rest: []span{margin}}
	t.Width -= widthOf(margin)
	matter := frontMatter.FindString(source)
	if matter != "" {
		t.put(faint.of(matter))
	}
	t.source = []byte(source[len(matter):])
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.TaskList, extension.Strikethrough)).Parser()
	t.blocks(parser.Parse(text.NewReader(t.source)), false)
	return t.lines
}

func (t *typesetter) put(body ...span) {
	t.wrap(t.first, t.rest, body)
	t.first = t.rest
}

func (t *typesetter) room() int { return max(1, t.Width-widthOf(t.rest...)) }

// within indents all that draw puts.
func (t *typesetter) within(first, rest span, draw func()) {
	outer := t.rest
	t.first, t.rest = append(slices.Clip(t.first), first), append(slices.Clip(outer), rest)
	draw()
	t.first, t.rest = outer, outer
}

func (t *typesetter) blocks(parent ast.Node, tight bool) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if !tight && n != parent.FirstChild() {
			t.put()
		}
		t.block(n)
	}
}

func (t *typesetter) block(n ast.Node) {
	switch n := n.(type) {
	case *ast.Heading:
		colour := bold
		if n.Level <= 2 {
			colour += accent
		}
		t.put(append([]span{faint.of(strings.Repeat("#", n.Level) + " ")}, t.inline(n, colour)...)...)
	case *ast.List:
		t.blocks(n, n.IsTight)
	case *ast.ListItem:
		list, bullet := n.Parent().(*ast.List), accent.of("• ")
		if list.IsOrdered() {
			number := list.Start
			for before := n.PreviousSibling(); before != nil; before = before.PreviousSibling() {
				number++
			}
			bullet = accent.f("%d. ", number)
		}
		t.within(bullet, blank(widthOf(bullet)), func() {
			if t.blocks(n, list.IsTight); !n.HasChildren() {
				t.put()
			}
		})
	case *ast.Blockquote:
		t.within(faint.of("▌ "), faint.of("▌ "), func() { t.blocks(n, false) })
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		t.within(faint.of("│ "), faint.of("│ "), func() { t.put(cyan.of(t.raw(n.Lines()))) })
	case *ast.HTMLBlock:
		if t.put(faint.of(t.raw(n.Lines()))); n.HasClosure() {
			t.put(faint.of(strings.TrimSuffix(string(n.ClosureLine.Value(t.source)), "\n")))
		}
	case *ast.ThematicBreak:
		t.put(faint.of(strings.Repeat("─", t.room())))
	case *gfm.Table:
		t.table(n)
	default:
		t.put(t.inline(n, plain)...)
	}
}

func (t *typesetter) raw(lines *text.Segments) string {
	return strings.TrimSuffix(string(lines.Value(t.source)), "\n")
}

var escape = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`)

// unescape resolves backslashes and entities in one pass, so that neither feeds the other.
func unescape(source []byte) string {
	return string(escape.ReplaceAllFunc(source, func(m []byte) []byte {
		if m[0] == '\\' {
			return m[1:]
		}
		return util.ResolveEntityNames(util.ResolveNumericReferences(m))
	}))
}

func (t *typesetter) inline(parent ast.Node, s style) (spans []span) {
	link := func(n ast.Node, to []byte) []span {
		return append(t.inline(n, s+underline), faint.f(" (%s)", unescape(to)))
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			words := string(n.Value(t.source))
			if !n.IsRaw() {
				words = unescape(n.Value(t.source))
			}
			if words = strings.ReplaceAll(words, "\n", " "); n.HardLineBreak() {
				words += "\n"
			} else if n.SoftLineBreak() {
				words += " "
			}
			spans = append(spans, s.of(words))
		case *ast.CodeSpan:
			code := t.inline(n, s+cyan)
			if t.Plain {
				code = slices.Concat([]span{s.of("`")}, code, []span{s.of("`")})
			}
			spans = append(spans, code...)
		case *ast.Emphasis:
			spans = append(spans, t.inline(n, s+[]style{italic, bold}[n.Level-1])...)
		case *gfm.Strikethrough:
			spans = slices.Concat(spans, []span{faint.of("~~")}, t.inline(n, s+struck), []span{faint.of("~~")})
		case *ast.Link:
			spans = append(spans, link(n, n.Destination)...)
		case *ast.Image:
			spans = append(spans, link(n, n.Destination)...)
		case *ast.AutoLink:
			spans = append(spans, (s + underline).of(string(n.Label(t.source))))
		case *ast.RawHTML:
			spans = append(spans, s.of(t.raw(n.Segments)))
		case *gfm.TaskCheckBox:
			spans = append(spans, map[bool]span{true: green.of("[x] "), false: faint.of("[ ] ")}[n.IsChecked])
		}
	}
	return spans
}
