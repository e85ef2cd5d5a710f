package convene

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/protocol/prose"
	"deliberate/internal/protocol/prose/persona"
	"deliberate/internal/repo"
)

// DebateFrom prepares a debate of a finished panel's tensions, or of all of them
// if none is named. It argues the draft as that panel read it.
func DebateFrom(log *journal.Log, tensions []string, o Reading) (*Convened, error) {
	in, err := finishedPanel(log)
	if err != nil {
		return nil, err
	}
	if in.From.Tensions, err = chooseTensions(in.From.Tensions, tensions); err != nil {
		return nil, fmt.Errorf("debate run %s: %w", log.ID(), err)
	}
	artifact := log.Start.Artifact
	file, err := log.Writable(artifact.File)
	if artifact.File == "" {
		file = ""
	} else if err != nil {
		return nil, err
	} else if now, err := o.decode(file); err != nil || now.text != in.Draft {
		in.Notes = append(in.Notes, "The draft has changed since the panel read it, and the debate is about the earlier text.")
	}
	if named, _ := journal.Resolve(o.Draft); o.Draft != "" && (named != file || file == "") {
		return nil, hint.With(fmt.Errorf("run %s read %s, not %s", log.ID(), artifact.Name(), o.Draft), "with --from, leave the draft out")
	}
	artifact.File = journal.Rel(o.Project, file)
	in.Personas = slices.DeleteFunc(in.Personas, func(p persona.Persona) bool { return !slices.Contains(in.From.Reviewers, p.Name) })
	in.Seated, in.Passed, in.Confirm = nil, nil, false
	return o.convene(prose.Debate, artifact, in)
}

// finishedPanel returns a panel's input, with what it came to as From.
func finishedPanel(log *journal.Log) (in prose.Input, err error) {
	stop := log.Status()
	switch {
	case log.Start.Protocol != prose.Panel.Name:
		return in, hint.With(fmt.Errorf("run %s is a %s, not a panel", log.ID(), log.Start.Protocol), "`deliberate runs` lists the runs")
	case stop.State != journal.Done:
		return in, hint.With(fmt.Errorf("panel %s has not finished", log.ID()), "see what it needs with: deliberate show %s", log.ID())
	case repo.Tracked(log.Dir):
		return in, hint.With(fmt.Errorf("run %s is tracked by git, so it came with the repository", log.ID()), "start a panel of your own")
	}
	detail, err := json.Marshal(stop.Result.Detail)
	in.From, in.FromRun = new(prose.Account), log.ID()
	if err := errors.Join(err, json.Unmarshal(log.Start.Input, &in), json.Unmarshal(detail, in.From)); err != nil {
		return in, fmt.Errorf("read panel %s: %w", log.ID(), err)
	}
	return in, nil
}

func chooseTensions(all []*prose.Tension, ids []string) ([]*prose.Tension, error) {
	if len(all) == 0 {
		return nil, hint.With(errors.New("it found no tension"), "try reviewers that are more at odds, such as --reviewers hemingway,sedaris")
	}
	var known, wanted []string
	for _, t := range all {
		known = append(known, t.ID)
	}
	for _, id := range ids {
		if id = strings.ToUpper(strings.TrimSpace(id)); !slices.Contains(known, id) {
			return nil, hint.With(fmt.Errorf("it has no tension %q", id), "it has: %s", strings.Join(known, ", "))
		}
		wanted = append(wanted, id)
	}
	return slices.DeleteFunc(all, func(t *prose.Tension) bool { return wanted != nil && !slices.Contains(wanted, t.ID) }), nil
}
