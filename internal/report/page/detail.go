package page

import (
	"encoding/json"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

// A detail is what the page knows how to show of a protocol's account. It goes by
// the stored JSON, so any protocol that uses one of these fields gets its section.
type detail struct {
	Title, Asked string

	Findings      []finding
	FirstDomino   string `json:"first_domino"`
	Facts, Claims []run.Fact
	Disputes      []struct {
		Topic, Resolution string
		Positions         []string
	}
	Tradeoffs []struct{ Seat, Topic, Chosen, Over, Cost string }
	Struck    []struct{ Seat, What, Why string }

	Reviews []struct {
		Reviewer, Summary string
		Marks             []mark
	}
	Tensions []struct {
		ID, Title, Stakes, Status, How, Advice string
		Sides                                  []mark
		Moves                                  []argument
	}
}

// A finding is a fault that skeptics or a plan's reviewers raised.
type finding struct {
	ID, Seat, Severity, Status, Ruling string
	Step, Where                        string
	Message, Problem                   string
	Fix, Suggestion                    string
	Confirmed, Open                    *bool
	Evidence                           evidence.Verdicts
	Voters                             []struct{ Seat string }
	Arguments                          []argument
	Edits                              []string

	first bool // it is the first domino
}

// An argument is a seat's stance on a finding or a tension.
type argument struct {
	Round                          int
	Seat, Reviewer, Stance, Reason string
}

// A mark is a reviewer's comment on a passage.
type mark struct {
	ID, Reviewer, Want, Comment string
	Passage                     doc.Passage
	Number                      int `json:"-"` // in the order of the draft
}

func detailOf(result run.Result) (d detail) {
	data, _ := json.Marshal(result.Detail) // it came from JSON
	_ = json.Unmarshal(data, &d)           // a field of another shape is left out, and the rest is read
	for i, f := range d.Findings {
		d.Findings[i].first = f.ID == d.FirstDomino
	}
	return d
}

// Checked returns the claims that have source lines to show.
func (d detail) Checked() []run.Fact {
	return slices.DeleteFunc(slices.Concat(d.Facts, d.Claims), func(f run.Fact) bool { return len(f.Evidence) == 0 })
}

// Standing says where the finding stands, in a few words.
func (f finding) Standing() (words []string) {
	either := func(flag *bool, yes, no string) {
		if flag != nil && *flag {
			words = append(words, yes)
		} else if flag != nil {
			words = append(words, no)
		}
	}
	if f.Ruling != "" {
		words = append(words, f.Ruling)
	} else {
		either(f.Confirmed, "confirmed", "unconfirmed")
	}
	either(f.Open, "open", "closed")
	if f.Status != "" && f.Status != "new" && f.Open == nil {
		words = append(words, f.Status)
	}
	if f.first {
		words = append(words, "first domino")
	}
	return words
}

// A point is one line of a result's summary.
type point struct {
	Label, Text string
	Under       bool // it belongs to the line above
}

// Points returns the summary, less what the findings and tensions say in full.
func (v *view) Points() (points []point) {
	const longest = 60 // of a label
	if len(v.Detail.Findings) > 0 {
		return nil
	}
	told := false
	for _, line := range v.Result.Summary {
		p := point{Text: strings.TrimSpace(line), Under: strings.HasPrefix(line, " ")}
		if !p.Under {
			told = false
			for _, t := range v.Detail.Tensions {
				told = told || strings.HasPrefix(line, t.ID+" ")
			}
		}
		if label, text, ok := strings.Cut(p.Text, ": "); ok && len(label) <= longest {
			p.Label, p.Text = label, text
		}
		if p.Text != "" && !told {
			points = append(points, p)
		}
	}
	return points
}
