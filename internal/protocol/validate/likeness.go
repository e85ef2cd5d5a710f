package validate

import (
	"slices"
	"strings"
	"unicode"

	"deliberate/internal/evidence"
)

// surelySame holds for two reports that are alike. If their slugs differ, neither
// may be like a second report of the other's seat.
func (v *review) surelySame(a, b report) bool {
	rival := func(a, b report) bool {
		return slices.ContainsFunc(v.reports, func(c report) bool { return c.seat == b.seat && c.ID != b.ID && v.alike(a, c) })
	}
	return v.alike(a, b) && (a.ID == b.ID || !rival(a, b) && !rival(b, a))
}

// alike holds for one step with the same slug, or with the same category and the
// same lines of both the artifact and the code. One line can hold two faults.
func (v *review) alike(a, b report) bool {
	inArtifact := shares(a, b, func(x, y evidence.Verdict) bool { return x.Path == v.Name && overlap(x, y) })
	inCode := shares(a, b, func(x, y evidence.Verdict) bool { return x.Path != v.Name && overlap(x, y) })
	if a.ID == b.ID {
		return sameStep(a, b) || inArtifact && inCode
	}
	return sameStep(a, b) && a.Category == b.Category && inArtifact && inCode
}

// related holds for reports with a step, a line, a file of code or a word of
// their slugs in common.
func (v *review) related(a, b report) bool {
	return sameStep(a, b) ||
		shares(a, b, func(x, y evidence.Verdict) bool { return x.Path != v.Name || overlap(x, y) }) ||
		slices.ContainsFunc(words(a.ID), func(w string) bool { return len(w) > 3 && slices.Contains(words(b.ID), w) })
}

// shares reports whether a and b cite one file in ways that pass the test.
func shares(a, b report, test func(x, y evidence.Verdict) bool) bool {
	return slices.ContainsFunc(a.cited, func(x evidence.Verdict) bool {
		return slices.ContainsFunc(b.cited, func(y evidence.Verdict) bool { return x.Path == y.Path && test(x, y) })
	})
}

// overlap compares text and not line numbers, which move between validations.
func overlap(x, y evidence.Verdict) bool {
	if x.Absent != "" || y.Absent != "" {
		return x.Absent == y.Absent
	}
	return strings.Contains(x.Source, y.Source) || strings.Contains(y.Source, x.Source)
}

// sameStep takes "Step 2", "step 2: add the column" and "2" for one label.
func sameStep(a, b report) bool {
	label := func(step string) []string {
		step, _, _ = strings.Cut(step, ": ")
		return slices.DeleteFunc(words(step), func(w string) bool { return w == "step" || w == "task" })
	}
	return slices.Equal(label(a.Step), label(b.Step))
}

func words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
