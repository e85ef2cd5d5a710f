package convene

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/protocol/prose"
	"deliberate/internal/protocol/prose/persona"
	"deliberate/internal/run"
)

// Reading holds the options of `panel` and `debate`.
type Reading struct {
	Options
	Draft           string
	Reviewers       []string // nil lets code propose them
	Audience, Goals string   // these override the status file
}

// Prose prepares a panel or a debate on a draft.
func Prose(p run.Protocol, o Reading) (*Convened, error) {
	draft, err := o.read("draft", o.Draft)
	if err != nil {
		return nil, err
	}
	artifact := journal.Artifact{Mount: draft.mount(o.Project, "draft.md"), Encoding: draft.encoding}
	if draft.file != "" {
		artifact.File = journal.Rel(o.Project, draft.file)
	}
	in := prose.Input{Title: cmp.Or(doc.Title(draft.text), stemOf(artifact.Path)), Draft: draft.text, Encoding: draft.encoding}
	if in.Context, err = o.context(); err != nil {
		return nil, err
	}
	if in.Piece, in.Notes, err = o.piece(draft.file); err != nil {
		return nil, err
	}
	if err := o.choose(&in); err != nil {
		return nil, err
	}
	return o.convene(p, artifact, in)
}

// choose fills in the panel: the one that was named, or a proposed one.
func (o Reading) choose(in *prose.Input) error {
	all, err := o.personas()
	if err != nil {
		return err
	}
	if o.Reviewers == nil {
		in.Seated, in.Passed = persona.Propose(all, in.Piece)
		in.Confirm = !o.Yes
	}
	for _, name := range o.Reviewers {
		name = strings.ToLower(strings.TrimSpace(name))
		i := persona.Index(all, name)
		if i < 0 {
			return hint.With(fmt.Errorf("there is no persona %q", name),
				"choose from %s, or write one as %s/NAME.md", strings.Join(persona.Names(all), ", "), personaFolder)
		}
		if pick := (persona.Pick{Name: name, Why: all[i].Lens}); !slices.Contains(in.Seated, pick) {
			in.Seated = append(in.Seated, pick)
		}
	}
	if len(in.Seated) < prose.MinReviewers {
		return hint.With(fmt.Errorf("--reviewers needs at least %d different personas", prose.MinReviewers), "try --reviewers hemingway,sedaris")
	}
	in.Personas = slices.DeleteFunc(all, func(p persona.Persona) bool {
		return !in.Confirm && !slices.ContainsFunc(in.Seated, func(pick persona.Pick) bool { return pick.Name == p.Name })
	})
	return nil
}

// convene lists the seats, none of which has tools, and places the record.
func (o Reading) convene(p run.Protocol, artifact journal.Artifact, in prose.Input) (_ *Convened, err error) {
	c := &Convened{Topic: in.Title, Lines: []string{"Draft: " + in.Title, "Context: " + in.Piece.String()}}
	if !in.Confirm {
		for _, pick := range in.Seated {
			c.Lines = append(c.Lines, fmt.Sprintf("  %s: %s", pick.Name, pick.Why))
		}
	}
	c.Start = journal.Start{Protocol: p.Name, Artifact: artifact, NoApply: o.NoApply}
	for _, name := range append(persona.Names(in.Personas), persona.Moderator) {
		c.Start.Seats = append(c.Start.Seats, journal.Seat{Name: name})
	}
	c.Start.Record = path.Join(path.Dir(artifact.Name()), "reviews", stemOf(artifact.Path)+"-"+p.Name+".md")
	c.Start.Input, err = json.Marshal(in)
	return c, err
}

func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
