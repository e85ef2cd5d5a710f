package doc

import (
	"strings"
	"testing"
)

func TestAPassageIsFoundWhateverItsMarksAndWrapping(t *testing.T) {
	const text = "Émile said “it’s\r\nlate”. The dog left. The dog ate (all of) it."
	for quote, want := range map[string]string{
		`"it's late"`:      "“it’s\nlate”",
		"Émile [...] left": "Émile said “it’s\nlate”. The dog left",
		"(all of)":         "(all of)",
		"The dog":          "more than once",
		"The dog […] it.":  "more than once",
		"The cat":          "not in the text",
		" [...] ":          "empty",
	} {
		p, err := FindPassage(text, quote)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && (p.Text != want || LF(text[p.Start:p.End]) != want) {
			t.Errorf("FindPassage(%q) = %+v, %v; want %q", quote, p, err, want)
		}
	}
}

func TestNewWordsTakeTheQuotationMarksOfTheText(t *testing.T) {
	const words = `"It's 'late,'" she said—"go"`
	for text, want := range map[string]string{"it’s": "“It’s ‘late,’” she said—“go”", "it's": words} {
		if got := Typeset(text, words); got != want {
			t.Errorf("Typeset(%q) = %s, want %s", text, got, want)
		}
	}
}
