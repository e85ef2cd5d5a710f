package doc

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAWordDiffMarksWholeWordsAndKeepsNoChanceMatch(t *testing.T) {
	for _, c := range [][3]string{
		{"call Dispatch() once", "call Schedule() once", "call [Dispatch]{Schedule}() once"},
		{"naïve plan\r\n", "naïver plan\n", "[naïve]{naïver} plan\n"},
		{"Rewrite the table.", "Backfill the column.", "[Rewrite the table]{Backfill the column}."},
		{"`a/b.go`, then", "`a/b.go`, `c.go`, then", "`a/b.go`, {`c.go`, }then"},
		{"", "new", "{new}"},
	} {
		var got strings.Builder
		for _, s := range WordDiff(c[0], c[1]) {
			switch {
			case s.Removed:
				s.Text = "[" + s.Text + "]"
			case s.Added:
				s.Text = "{" + s.Text + "}"
			}
			got.WriteString(s.Text)
		}
		if got.String() != c[2] {
			t.Errorf("got %q, want %q", got.String(), c[2])
		}
	}
}

func TestAWordDiffHoldsBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"a", "retry", "é", " ", " ", "\n", ".", "a/b"}
	text := func() string {
		var b strings.Builder
		for range random.IntN(600) {
			b.WriteString(words[random.IntN(len(words))])
		}
		return b.String()
	}
	for range 200 {
		before, after := text(), text()
		var was, now strings.Builder
		for _, s := range WordDiff(before, after) {
			if !s.Added {
				was.WriteString(s.Text)
			}
			if !s.Removed {
				now.WriteString(s.Text)
			}
		}
		if was.String() != before || now.String() != after {
			t.Fatalf("%q to %q came back as %q to %q", before, after, was.String(), now.String())
		}
	}
}

func TestBlocksPutEachEditOnItsLines(t *testing.T) {
	got := Blocks("one\r\ntwo\r\nthree\r\nfour", []Edit{
		{ID: "E1", Before: "two", After: "2"},
		{ID: "E2", Before: "2", After: "2\n2.5"},
		{ID: "E3", Before: "five", After: "5"},
		{ID: "E4", Before: "four", After: "4"},
	})
	want := []Block{
		{1, "one\n", "one\n", nil},
		{2, "two\n", "2\n2.5\n", []string{"E1", "E2"}},
		{3, "three\n", "three\n", nil},
		{4, "four", "4", []string{"E4"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
