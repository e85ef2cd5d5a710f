package page

import (
	"regexp"
	"slices"
	"strings"
)

// A paragraph is part of a draft, with the marks that begin in it.
type paragraph struct {
	Kind  string // heading, lines or prose
	Spans []span
	Marks []mark
}

// A span is text that the same marks cover.
type span struct {
	Text string
	Want string // what those marks ask for, or "mixed"; empty if there are none
	Ends []int  // the numbers of the marks that end with it
}

var (
	paragraphs = regexp.MustCompile(`(?m)(?:^.*\S.*\n?)+`)
	heading    = regexp.MustCompile(`\A(#+ +).*\s*\z`)
	// laidOut matches a paragraph whose line breaks mean something.
	laidOut = regexp.MustCompile("(?m)^(?:[-*+>|#] |\\d+[.)] |```|---|\t|  )|  \r?\n.")
)

// Draft returns the artifact with the reviewers' marks, if there are any.
func (v *view) Draft() (draft []paragraph) {
	var marks []mark
	for _, review := range v.Detail.Reviews {
		marks = append(marks, review.Marks...)
	}
	if len(marks) == 0 {
		return nil
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return a.Passage.Start - b.Passage.Start })
	for i := range marks {
		marks[i].Number = i + 1
	}
	text, placed := v.Log.Start.Artifact.Text, 0
	for _, at := range paragraphs.FindAllStringIndex(text, -1) {
		p, from, to := paragraph{Kind: "prose"}, at[0], at[1]
		if m := heading.FindStringSubmatch(text[from:to]); m != nil {
			p.Kind, from = "heading", from+len(m[1])
		} else if laidOut.MatchString(text[from:to]) {
			p.Kind = "lines"
		}
		for ; placed < len(marks) && marks[placed].Passage.Start < to; placed++ {
			p.Marks = append(p.Marks, marks[placed])
		}
		p.Spans = spans(text, from, to, marks)
		draft = append(draft, p)
	}
	return draft
}

// spans cuts text[from:to] wherever a mark begins or ends.
func spans(text string, from, to int, marks []mark) (all []span) {
	cuts := []int{to}
	for _, m := range marks {
		cuts = append(cuts, m.Passage.Start, m.Passage.End)
	}
	slices.Sort(cuts)
	for _, cut := range cuts {
		if cut <= from || cut > to {
			continue
		}
		s := span{Text: text[from:cut]}
		for _, m := range marks {
			if m.Passage.Start > from || m.Passage.End < cut {
				continue
			}
			if s.Want == "" || s.Want == m.Want {
				s.Want = m.Want
			} else {
				s.Want = "mixed"
			}
			if m.Passage.End == cut {
				s.Ends = append(s.Ends, m.Number)
			}
		}
		if cut == to {
			s.Text = strings.TrimRight(s.Text, "\r\n")
		}
		all, from = append(all, s), cut
	}
	return all
}
