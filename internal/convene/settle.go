package convene

import (
	"fmt"

	"deliberate/internal/hint"
	"deliberate/internal/protocol/settle"
	"deliberate/internal/protocol/validate"
	"deliberate/internal/repo"
)

// Settlement holds the options of `settle`.
type Settlement struct {
	Planned
	FailOn validate.Severity
}

// Settle prepares the argument over what the artifact's last validation left
// unconfirmed. That validation says whether it is a plan or a spec.
func Settle(o Settlement) (*Convened, error) {
	p, err := o.open(settle.Protocol.Name)
	if err != nil {
		return nil, err
	}
	last := p.lastValidation(func(a *validate.Account) bool {
		return p.file != "" && (a.Subject == validate.Spec || a.Subject == p.Subject)
	})
	if last == nil {
		return nil, hint.With(fmt.Errorf("settle %s: this project has no finished validation of that file", o.Plan), "run `deliberate validate` on it first")
	}
	if last.Subject != p.Subject {
		o.AsSpec = true
		return Settle(o)
	}
	if err := checkFailOn(o.FailOn, p.Subject); err != nil {
		return nil, err
	}
	if p.Spec == nil && len(last.Start.Mounts) > 0 {
		p.holdTo(last.Start.Mounts[0])
	}
	in := settle.Input{Artifact: p.Artifact, Validation: "run " + last.ID(), Stale: last.Start.Artifact.Text != p.Text, Findings: last.Unconfirmed(), FailOn: o.FailOn}
	var cited []repo.Span
	for i, f := range in.Findings {
		if in.Stale {
			in.Findings[i].Line = 0
		}
		for _, v := range f.Evidence {
			cited = append(cited, repo.Span{Path: v.Path, From: v.Line, To: v.End})
		}
	}
	if len(in.Findings) > 0 {
		code, err := repo.Open(p.root, p.Start.AllMounts()...)
		if err != nil {
			return nil, err
		}
		defer code.Close()
		dossier := excerpts(code, cited)
		p.Start.Seats = append(p.Start.Seats, reader(settle.Defender, dossier), reader(settle.Owner, dossier))
	}
	p.Lines = append(p.Lines, fmt.Sprintf("Unconfirmed in %s: %d.", in.Validation, len(in.Findings)))
	return p.convened(tailRecord, in)
}
