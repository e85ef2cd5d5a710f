package doc

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A Passage is a stretch of a text, in the text's own words and marks.
type Passage struct {
	Text  string `json:"text"` // with "\n" for line ends
	Line  int    `json:"line"`
	Start int    `json:"start"` // byte offsets in the text
	End   int    `json:"end"`
}

// Overlaps reports whether two passages of one text share any of it.
func (p Passage) Overlaps(q Passage) bool { return p.Start < q.End && q.Start < p.End }

// Elided reports whether text holds a [...].
func Elided(text string) bool { return elision.MatchString(text) }

// FindPassage returns the one place in running prose that quote is from. How the
// lines are wrapped and the shape of quotation marks do not matter, and [...]
// stands for words left out. The error is worded for whoever quoted.
func FindPassage(text, quote string) (Passage, error) {
	var parts []string
	for _, part := range elision.Split(fold(quote), -1) {
		if part = OneLine(part); part != "" {
			parts = append(parts, strings.ReplaceAll(regexp.QuoteMeta(part), " ", `[\s\pZ]+`))
		}
	}
	if len(parts) == 0 {
		return Passage{}, errors.New("the passage is empty")
	}
	pattern, err := regexp.Compile(strings.Join(parts, `(?s:.*?)`))
	if err != nil {
		return Passage{}, errors.New("the passage is too long; leave out its middle with [...]")
	}
	folded := fold(text)
	at := pattern.FindStringIndex(folded)
	if at == nil {
		return Passage{}, fmt.Errorf("the passage is not in the text%s", nearest(folded, quote))
	}
	if again := pattern.FindStringIndex(folded[at[0]+1:]); again != nil {
		return Passage{}, fmt.Errorf("the passage stands more than once, on lines %d and %d; quote more of it",
			lineAt(folded, at[0]), lineAt(folded, at[0]+1+again[0]))
	}
	start, end := unfold(text, at[0]), unfold(text, at[1])
	return Passage{Text: LF(text[start:end]), Line: lineAt(text, start), Start: start, End: end}, nil
}

var (
	openingMark = regexp.MustCompile(`(^|[\s(\[])[*_]*["']+|—["']\pL`)
	opened      = strings.NewReplacer(`"`, "“", "'", "‘")
	closed      = strings.NewReplacer(`"`, "”", "'", "’")
)

// Typeset returns words with curly quotation marks if text mostly has those.
func Typeset(text, words string) string {
	if strings.Count(text, "’")+strings.Count(text, "”") <= strings.Count(text, "'")+strings.Count(text, `"`) {
		return words
	}
	return closed.Replace(openingMark.ReplaceAllStringFunc(words, opened.Replace))
}
