package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	source "github.com/yuin/goldmark/text"
)

var marks = []string{
	"`", "``", "```", `\`, "|", "*", "**", "_", "__", "~~", "#", "# ", "- ", "+ ", "1. ", "2) ", "> ", "---", "===", "[ ] ",
	"<b>", "<!--", "<", "[a](b)", "![", "]", "[a]: b", "&lt;", "https://example.com", "www.example.com", "a@example.com",
	"\n", "\n\n", "\r", "\u2028", "\x1b[2J", "\u202e", " ", "    ", "a", "é", "(", ":",
}

func hostile(rng *rand.Rand) string {
	var b strings.Builder
	for range rng.IntN(7) {
		b.WriteString(marks[rng.IntN(len(marks))])
	}
	return b.String() + []string{"x", "`", `\`, "|"}[rng.IntN(4)]
}

// shape lists the nodes of a GFM document, less its text and code spans.
func shape(markdown string) string {
	var kinds []string
	root := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(source.NewReader([]byte(markdown)))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if k := n.Kind(); entering && k != ast.KindText && k != ast.KindCodeSpan {
			kinds = append(kinds, k.String())
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(kinds, " ")
}

func TestASeatsWordsStayText(t *testing.T) {
	cell := funcs["cell"].(func(string) string)
	page := func(a, b string) string {
		// The emphasis in the last cell is lost if an earlier one splits.
		return fmt.Sprintf("%[1]s %[2]s\n\n### %[1]s — %[2]s\n\n- %[1]s: \"%[2]s\" %[3]s\n\n| a | b |\n|---|---|\n| %[4]s / %[5]s %[6]s | *z* |\n",
			text(a), text(b), code(a), cell(a), cell(b), pipes(code(b)))
	}
	want, rng := shape(page("a", "b")), rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		a, b := hostile(rng), hostile(rng)
		got := page(a, b)
		if shape(got) != want || strings.ContainsAny(got, "\x1b\r\u202e") {
			t.Fatalf("%q and %q give %s:\n%s", a, b, shape(got), got)
		}
	}
}

func TestCodeSpansAndPlainWordsAreLeftAlone(t *testing.T) {
	const words = "Call `f(*x, https://a)` in retry_count.go (step 3)."
	if got := text(words); got != words {
		t.Errorf("got %q", got)
	}
}
