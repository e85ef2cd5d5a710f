package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

type reviewAnswer struct {
	Marks   []markAnswer `json:"marks"`
	Summary string       `json:"summary" jsonschema_description:"The piece as a whole; at most 50 words"`
}

type markAnswer struct {
	Passage string `json:"passage"`
	Want    string `json:"want" jsonschema:"enum=keep,enum=cut,enum=expand,enum=change"`
	Comment string `json:"comment" jsonschema_description:"At most 45 words"`
}

var wants = []string{"keep", "cut", "expand", "change"}

// review has all reviewers mark the draft at once, and blind. One that fails is
// noted, and the rest go on.
func (s *session) review() error {
	var questions []run.Question[reviewAnswer]
	for _, name := range s.Reviewers {
		questions = append(questions, run.Question[reviewAnswer]{
			Key: "r1/" + name, Seat: name, Kind: "review", Data: s.persona(name),
			Check: func(a reviewAnswer, _ evidence.Verdicts) []string {
				_, problems := s.marks(name, a)
				return problems
			},
		})
	}
	s.run.Say("Round 1: %s read the draft.", strings.Join(s.Reviewers, ", "))
	replies, err := run.AskQuorum(s.run, questions, MinReviewers, func(r run.Reply[reviewAnswer]) bool {
		marks, _ := s.marks("", r.Value)
		return len(marks) > 0
	})
	if err != nil {
		return err
	}
	s.Rounds = 1
	for i, name := range s.Reviewers {
		a := replies[i].Value
		marks, _ := s.marks(name, a)
		if len(marks) == 0 {
			s.note("%s gave no review, and is in no tension (%s).", name, cause(replies[i]))
			continue
		}
		if struck := len(a.Marks) - len(marks); struck > 0 {
			s.note("%s: %s struck, still failing the checks after two repairs.", name, doc.Count(struck, "mark"))
		}
		s.Reviews, s.told[name] = append(s.Reviews, Review{name, a.Summary, marks}), true
	}
	return nil
}

// marks returns the sound marks of a review, and what is wrong with the rest.
func (s *session) marks(reviewer string, a reviewAnswer) (marks []Mark, problems []string) {
	if len(a.Marks) == 0 || blank(a.Summary) {
		problems = append(problems, "a review needs a summary and at least one mark; if nothing should change, mark what to keep")
	}
	for i, m := range a.Marks {
		switch passage, err := doc.FindPassage(s.in.Draft, m.Passage); {
		case err != nil:
			problems = append(problems, fmt.Sprintf("mark %d: %v", i+1, err))
		case !slices.Contains(wants, m.Want) || blank(m.Comment):
			problems = append(problems, fmt.Sprintf("mark %d needs a comment, and a want from: %s", i+1, strings.Join(wants, ", ")))
		default:
			marks = append(marks, Mark{fmt.Sprintf("%s-%d", reviewer, i+1), reviewer, passage, m.Want, m.Comment})
		}
	}
	return marks, problems
}

func (s *session) note(format string, args ...any) {
	s.Gaps = append(s.Gaps, fmt.Sprintf(format, args...))
}

// cause says why a reply does not count.
func cause[T any](r run.Reply[T]) string { return cmp.Or(r.Failure, "no answer passed the checks") }

func blank(text string) bool { return strings.TrimSpace(text) == "" }
