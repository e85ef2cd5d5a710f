package run

import (
	"fmt"
	"strings"
	"testing"

	"deliberate/internal/check"
	"deliberate/internal/doc"
)

// toyLint finds an error for each "use:X" that has no "make:X", and one for all of "bad:X".
func toyLint(text string) (found []check.Finding, err error) {
	seen := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		verb, name, _ := strings.Cut(word, ":")
		if verb == "use" && !strings.Contains(text, "make:"+name) || verb == "bad" && !seen[word] {
			found, seen[word] = append(found, check.Finding{Kind: check.MissingFile, Severity: check.Error, Subject: name}), true
		}
	}
	return found, nil
}

func TestOnlyTheEditsThatBringInAnErrorAreBlamed(t *testing.T) {
	for name, c := range map[string]struct {
		edits  [][2]string
		blamed string
	}{
		"an edit may lean on a later one":    {[][2]string{{"one", "use:x"}, {"two", "make:x"}}, ""},
		"an old error is not new":            {[][2]string{{"one", "uno"}}, ""},
		"a second one like it is":            {[][2]string{{"one", "use:old"}}, "one"},
		"what leant on a blamed edit goes":   {[][2]string{{"one", "make:x bad:y"}, {"two", "use:x"}}, "one two"},
		"a mere mention is innocent":         {[][2]string{{"one", "bad:y"}, {"two", "see:y"}}, "one"},
		"so is the edit that it builds on":   {[][2]string{{"one", "uno"}, {"uno", "uno bad:y"}}, "uno"},
		"two edits that make one error both": {[][2]string{{"one", "bad:y"}, {"two", "bad:y"}}, "two one"},
	} {
		from := doc.Propose("one two use:old")
		to := from
		for i, e := range c.edits {
			var err error
			if to, _, err = to.Replace(fmt.Sprint("E", i+1), e[0], e[1]); err != nil {
				t.Fatal(err)
			}
		}
		faulty, err := blame(from, to, toyLint)
		var blamed []string
		for _, f := range faulty {
			blamed = append(blamed, f.Before)
		}
		if got := strings.Join(blamed, " "); err != nil || got != c.blamed {
			t.Errorf("%s: blamed %q, %v; want %q", name, got, err, c.blamed)
		}
	}
}
