package doc

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// Fence returns text, unchanged, in a code fence that nothing in it can close.
func Fence(text string) string {
	mark := strings.Repeat("`", max(3, LongestRun(text, '`')+1))
	return mark + "\n" + strings.TrimSuffix(text, "\n") + "\n" + mark
}

// LongestRun returns the length of the longest run of c in text.
func LongestRun(text string, c byte) int {
	longest, n := 0, 0
	for i := range len(text) {
		if n++; text[i] != c {
			n = 0
		}
		longest = max(longest, n)
	}
	return longest
}

// Clip shortens text to about limit bytes, between words where it can, and
// marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := strings.LastIndexAny(text[:limit], " \n")
	if end < limit/2 {
		for end = limit; end > 0 && !utf8.RuneStart(text[end]); {
			end--
		}
	}
	return text[:end] + " …"
}

// OneLine joins the lines of text with single spaces.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Visible writes out the characters that a terminal would obey or that reorder
// text on screen. Newlines and tabs stay.
func Visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Count returns "1 edit" or "2 edits".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Diff returns the unified diff of two versions of the named file, with "\n"
// for line ends.
func Diff(name, before, after string) string {
	return udiff.Unified("a/"+name, "b/"+name, LF(before), LF(after))
}

// Changed returns the whole words of the edit that differ. One side is empty
// for a pure insertion or removal.
func (e Edit) Changed() (before, after string) {
	if added, ok := strings.CutSuffix(e.After, e.Before); ok && endsInSpace(added) {
		return "", added
	}
	prefix, suffix := commonEnds(e.Before, e.After)
	before, after = e.Before[prefix:], e.After[prefix:]
	if !atSpace(before) || !atSpace(after) {
		prefix = strings.LastIndexAny(e.Before[:prefix], " \n") + 1
	}
	before, after = e.Before[:len(e.Before)-suffix], e.After[:len(e.After)-suffix]
	if !endsInSpace(before) || !endsInSpace(after) {
		suffix = max(0, suffix-strings.IndexAny(e.Before[len(e.Before)-suffix:]+" ", " \n"))
	}
	return e.Before[prefix : len(e.Before)-suffix], e.After[prefix : len(e.After)-suffix]
}

func atSpace(s string) bool     { return s == "" || s[0] == ' ' || s[0] == '\n' }
func endsInSpace(s string) bool { return s == "" || atSpace(s[len(s)-1:]) }
