package convene

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deliberate/internal/config"
	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/protocol/prose/persona"
)

// statusName is the file in which a writer describes a draft.
const statusName = ".status.yaml"

// piece reads the status file beside the draft, or else the project's. The notes
// say so if there is none.
func (o Reading) piece(draft string) (piece persona.Piece, notes []string, err error) {
	notes = []string{"There is no " + statusName + " beside the draft, so the reviewers infer what the flags do not tell them."}
	for _, dir := range []string{filepath.Dir(draft), o.Project} {
		name := filepath.Join(dir, statusName)
		if _, err := os.Lstat(name); err != nil {
			continue
		}
		text, err := o.found(name)
		if err == nil {
			piece, err = persona.ParsePiece(text)
		}
		if err != nil {
			return piece, nil, hint.With(fmt.Errorf("read %s: %w", journal.Rel(o.Project, name), err),
				"mend or remove it; it takes piece_type, audience, stage and goals, each as `key: value`")
		}
		if notes = nil; piece == (persona.Piece{}) {
			notes = []string{statusName + " gives none of piece_type, audience, stage and goals."}
		}
		break
	}
	piece.Audience, piece.Goals = cmp.Or(persona.Phrase(o.Audience), piece.Audience), cmp.Or(persona.Phrase(o.Goals), piece.Goals)
	return piece, notes, nil
}

// personaFolder holds a project's own personas. Unlike the runs, it is committed.
const personaFolder = ".personas"

// personas returns the built-in personas, the user's and the project's. Of two
// with one name, the later in that order is taken.
func (o Options) personas() ([]persona.Persona, error) {
	all, dirs := persona.Builtin(), []string{filepath.Join(o.Project, personaFolder)}
	if file, err := config.Path(); err == nil {
		dirs = []string{filepath.Join(filepath.Dir(file), "personas"), dirs[0]}
	}
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("read personas: %w", err)
		}
		for _, e := range entries {
			name, markdown := strings.CutSuffix(strings.ToLower(e.Name()), ".md")
			if !markdown || name == "readme" || strings.HasPrefix(name, ".") {
				continue
			}
			file := filepath.Join(dir, e.Name())
			p, err := o.persona(name, file)
			if err != nil {
				return nil, hint.With(fmt.Errorf("read persona %s: %w", journal.Rel(o.Project, file), err),
					"a persona is a line ---, a line `lens: what it reads for`, a line ---, and then who it is")
			}
			all = withPersona(all, p)
		}
	}
	project, err := config.LoadProject(o.Project)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(project.Personas)) {
		given := project.Personas[name]
		p, err := persona.Parse(strings.ToLower(name), fmt.Sprintf("---\nlens: %q\n---\n%s", given.Lens, given.About))
		if err != nil {
			return nil, fmt.Errorf("read persona %s in %s: %w", name, config.ProjectFile, err)
		}
		all = withPersona(all, p)
	}
	return all, nil
}

func withPersona(all []persona.Persona, p persona.Persona) []persona.Persona {
	if i := persona.Index(all, p.Name); i >= 0 {
		return slices.Replace(all, i, i+1, p)
	}
	return append(all, p)
}

func (o Options) persona(name, file string) (persona.Persona, error) {
	text, err := o.found(file)
	if err != nil {
		return persona.Persona{}, err
	}
	return persona.Parse(name, text)
}

// maxFound bounds a status file or a persona, in bytes.
const maxFound = 64 << 10

// found reads a file that the user did not name, and so must not wait on a pipe.
func (o Options) found(file string) (string, error) {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	in, err := o.decode(file)
	if len(in.text) > maxFound {
		return "", fmt.Errorf("it is larger than the limit of %d KiB", maxFound>>10)
	}
	return in.text, cmp.Or(err, checkNesting(in.text))
}
