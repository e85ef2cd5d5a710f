package validate

import (
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/evidence"
	"deliberate/internal/run"
)

// Recheck is a skeptic's answer on the earlier findings that nobody raised again.
type Recheck struct {
	Findings []Look `json:"findings" jsonschema_description:"One for each earlier finding."`
}

// A Look is what one skeptic makes of one earlier finding.
type Look struct {
	ID       string              `json:"id"`
	Status   Status              `json:"status" jsonschema:"enum=fixed,enum=open,enum=refuted,enum=unverified"`
	Evidence []evidence.Citation `json:"evidence,omitempty" jsonschema_description:"What shows it, in the text as it is now. Required unless unverified."`
}

// recheck shows the skeptics, now that their blind votes are in, the findings that
// none of them repeated. Silence does not prove a fault gone.
func (v *review) recheck(old []Finding) ([]Finding, error) {
	if len(old) == 0 {
		return nil, nil
	}
	var questions []run.Question[Recheck]
	for _, seat := range v.live {
		questions = append(questions, run.Question[Recheck]{
			Key: "recheck/" + seat, Seat: seat, Kind: "recheck", Data: old, Optional: true,
			Check: func(r Recheck, _ evidence.Verdicts) []string { return r.check(old) },
		})
	}
	replies, err := run.AskAll(v.run, questions)
	if err != nil {
		return nil, err
	}
	for i := range old {
		v.judge(&old[i], replies)
	}
	return old, nil
}

func (r Recheck) look(id string) Look {
	if i := slices.IndexFunc(r.Findings, func(l Look) bool { return l.ID == id }); i >= 0 {
		return r.Findings[i]
	}
	return Look{}
}

func (r Recheck) check(old []Finding) (problems []string) {
	for _, f := range old {
		switch l := r.look(f.ID); {
		case l.Status == Unverified:
		case l.Status != Fixed && l.Status != Open && l.Status != Refuted:
			problems = append(problems, fmt.Sprintf("finding %q needs a status: fixed, open, refuted or unverified", f.ID))
		case len(l.Evidence) == 0:
			problems = append(problems, fmt.Sprintf("finding %q: cite what shows that it is %s", f.ID, l.Status))
		}
	}
	return problems
}

// judge clears a finding only if most skeptics show it gone, and those who show
// it still there are too few for the gate.
func (v *review) judge(f *Finding, replies []run.Reply[Recheck]) {
	shown := map[Status][]evidence.Verdicts{}
	for _, reply := range replies {
		if l := reply.Value.look(f.ID); !reply.Refused {
			shown[l.Status] = append(shown[l.Status], reply.Evidence.All(l.Evidence))
		}
	}
	fixed, refuted, open := len(shown[Fixed]), len(shown[Refuted]), len(shown[Open])
	switch gone := fixed+refuted >= majority && open < v.Gate.Votes(); {
	case gone && fixed >= refuted:
		f.Status = Fixed
	case gone:
		f.Status = Refuted
	case open > 0:
		f.Status = Open
	default:
		f.Status = Unverified
	}
	var counts []string
	for _, status := range []Status{Fixed, Refuted, Open} {
		if n := len(shown[status]); n > 0 {
			counts = append(counts, fmt.Sprintf("%d of %d showed it %s", n, Skeptics, status))
		}
	}
	if f.Status == Unverified {
		f.Line, counts = 0, append(counts, "it was not shown to be gone")
	} else {
		v.locate(f, shown[f.Status][0])
	}
	f.Recheck = "not raised again; " + strings.Join(counts, ", ")
}
