package evidence

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// squeezed is text in the form in which it is compared: quotation marks are
// straight, and the only whitespace left is one space where it parts two words.
type squeezed struct {
	text   string
	starts []int // where in text each line but the first begins
}

func squeezeLines(text string) squeezed {
	var (
		b           strings.Builder
		starts      []int
		inWord, gap bool
	)
	b.Grow(len(text))
	for _, c := range text {
		if c == '\n' {
			starts = append(starts, b.Len())
		}
		if unicode.IsSpace(c) {
			gap = true
			continue
		}
		if gap && inWord && isWord(c) {
			b.WriteByte(' ')
		}
		inWord, gap = isWord(c), false
		switch c {
		case '‘', '’', '‚':
			c = '\''
		case '“', '”', '„':
			c = '"'
		}
		b.WriteRune(c)
	}
	return squeezed{b.String(), starts}
}

func squeeze(text string) string { return squeezeLines(text).text }

// firstIdeograph is where the scripts begin that put no space between words,
// and so may break a line anywhere.
const firstIdeograph = 0x2e80

func isWord(c rune) bool {
	return c == '_' || c < firstIdeograph && (unicode.IsLetter(c) || unicode.IsDigit(c))
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return !isWord(c) })
}

// longestWord returns a part of text that every match holds byte for byte.
func longestWord(text string) string {
	return slices.MaxFunc(append(words(text), ""), func(a, b string) int { return len(a) - len(b) })
}

// find yields the first and last line of each occurrence of squeezed text.
func (s squeezed) find(text string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for at := 0; ; at++ {
			skip := strings.Index(s.text[at:], text)
			if at += skip; skip < 0 || !yield(s.line(at), s.line(at+len(text)-1)) {
				return
			}
		}
	}
}

func (s squeezed) line(offset int) int {
	before, _ := slices.BinarySearch(s.starts, offset+1)
	return before + 1
}

// What a squeezed quote needs, in bytes, to identify anything.
const (
	minQuote   = 6
	minLetters = 3
)

// keywords are long enough to pass for a quote, and say nothing by themselves.
var keywords = strings.Fields(`async await break case catch class const continue default defer else end err error
	except export false finally for func function import interface let new nil none null package pass private
	protected public return self static string struct switch this throw true try type undefined var void while`)

// identifies reports whether a squeezed quote says enough to be evidence.
func identifies(quote string) bool {
	if w := words(quote); len(w) == 1 && slices.Contains(keywords, strings.ToLower(w[0])) {
		return false
	}
	letters := strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return c
		}
		return -1
	}, quote)
	return len(quote) >= minQuote && len(letters) >= minLetters
}
