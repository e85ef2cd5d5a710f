// Package validate is the protocol that attacks a plan, a spec or a diff, and
// changes none of them. Three skeptics get one prompt and never hear each other.
// Their findings are merged, and those with enough votes are confirmed.
package validate

import (
	"embed"
	"fmt"
	"strings"

	"deliberate/internal/check"
	"deliberate/internal/doc"
	"deliberate/internal/repo"
	"deliberate/internal/run"
)

//go:embed prompts record.tmpl
var files embed.FS

// Protocol validates an artifact. Its input is an [Input], and its result's
// detail an [*Account].
var Protocol = run.Define("validate", files, play)

// Skeptics is the size of the panel.
const Skeptics = 3

// An Artifact is a plan or a spec, with what its readers must know besides.
type Artifact struct {
	Subject   Subject       `json:"subject"`
	Title     string        `json:"title"`
	Milestone string        `json:"milestone,omitempty"`
	Name      string        `json:"name,omitempty"` // its path, as seats cite it; a diff may have no plan
	Text      string        `json:"text,omitempty"`
	Spec      *repo.Excerpt `json:"spec,omitempty"`    // what it is held to
	Context   string        `json:"context,omitempty"` // what the user was discussing
}

// Numbered returns the text with each line, however long, behind its number.
func (a Artifact) Numbered() string {
	var b strings.Builder
	for i, line := range repo.Lines(a.Text) {
		fmt.Fprintf(&b, "%d|%s\n", i+1, line)
	}
	return b.String()
}

// Input is what a validation starts from.
type Input struct {
	Artifact
	Diff     *repo.Diff      `json:"diff,omitempty"`     // set when the subject is [Implementation]
	Claims   []string        `json:"claims,omitempty"`   // what the diff is said to do
	Findings []check.Finding `json:"findings,omitempty"` // a linter's, for a plan
	Gate     Gate            `json:"gate"`
	FailOn   Severity        `json:"fail_on"`
	Seats    Seats           `json:"seats"`
	Earlier  *Earlier        `json:"earlier,omitempty"`
}

// Seats names those who sit. The clerk is asked only whether findings are the same.
type Seats struct {
	Skeptics [Skeptics]string `json:"skeptics"`
	Clerk    string           `json:"clerk"`
}

// Panel returns the seats of a run's nth validation. No two have a seat in common.
func Panel(n int) Seats {
	s := Seats{Clerk: run.Numbered("clerk", n)}
	for i := range s.Skeptics {
		s.Skeptics[i] = fmt.Sprintf("skeptic-%d", (n-1)*Skeptics+i+1)
	}
	return s
}

// Earlier is what the last validation of the same thing left standing.
type Earlier struct {
	Name     string    `json:"name"` // how the record refers to it
	Findings []Finding `json:"findings"`
}

// A review is one validation as far as it has come.
type review struct {
	Input
	run     *run.Run
	account Account
	live    []string // the skeptics whose answers count
	reports []report // every sound finding, and then the earlier ones
	notes   []string
}

func play(r *run.Run, in Input) (*run.Result, error) {
	v := &review{Input: in, run: r}
	err := v.validate()
	return v.result(err == nil), err
}

func (v *review) validate() error {
	if err := v.attack(); err != nil {
		return err
	}
	faults, err := v.merge()
	if err != nil {
		return err
	}
	findings, unrepeated := v.tally(faults)
	rechecked, err := v.recheck(unrepeated)
	if err != nil {
		return err
	}
	v.account.rank(append(findings, rechecked...))
	return nil
}

// attack puts one question to all skeptics at once. What is sound in a refused
// answer is kept, with no vote behind it.
func (v *review) attack() error {
	task := struct {
		Subject Subject
		Name    string
		Claims  int
	}{v.Subject, v.Name, len(v.Claims)}
	var questions []run.Question[Attack]
	schema := v.schema()
	for _, seat := range v.Seats.Skeptics {
		questions = append(questions, run.Question[Attack]{Key: "attack/" + seat, Seat: seat, Kind: "attack", Data: task, Schema: schema, Check: v.check})
	}
	replies, err := run.AskQuorum(v.run, questions, v.Gate.quorum(), nil)
	if err != nil {
		return err
	}
	for i, reply := range replies {
		seat := v.Seats.Skeptics[i]
		for _, f := range reply.Value.Findings {
			if cited := reply.Evidence.All(f.Evidence); cited.Hold() && len(v.faultsOf(f, cited)) == 0 {
				v.reports = append(v.reports, report{f, seat, cited, !reply.Refused, f.ID == reply.Value.FirstDomino})
			}
		}
		switch {
		case reply.Failure != "":
			v.notes = append(v.notes, "No vote from "+reply.Failure+".")
		case reply.Refused:
			v.notes = append(v.notes, "No vote from seat "+seat+": no answer passed the checks.")
		default:
			v.live = append(v.live, seat)
			v.account.hear(seat, reply, v.Claims)
			v.run.Say("%s: %s", seat, doc.Count(len(reply.Value.Findings), "finding"))
		}
	}
	return nil
}
