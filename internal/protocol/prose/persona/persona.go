// Package persona holds the reviewers of prose, and chooses a panel of them.
package persona

import (
	"embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"deliberate/internal/doc"
)

// Moderator is the seat that sorts the reviews. No persona may take its name.
const Moderator = "moderator"

// A Persona is one way of reading a draft. Its file is Markdown: the front
// matter tells code when to seat it, and the rest tells a model who it is.
type Persona struct {
	Name string `json:"name" yaml:"-"`
	Lens string `json:"lens"` // what it reads for, in a few words
	// Suits and Skips hold the beginnings of words. One that is found in a
	// [Piece] speaks for the persona, or against it.
	Suits []string `json:"-" yaml:"suits"`
	Skips []string `json:"-" yaml:"skips"`
	// Clashes names its natural opponents, each with the matter between them.
	Clashes map[string]string `json:"clashes,omitempty"`
	Voice   string            `json:"voice" yaml:"-"`
}

//go:embed builtin
var builtin embed.FS

// Builtin returns the personas that come with the program, the most generally
// useful first.
func Builtin() (all []Persona) {
	for _, name := range []string{"hemingway", "sedaris", "sorkin", "mom", "vonnegut", "reader", "hitchcock", "asshole"} {
		text, unread := builtin.ReadFile("builtin/" + name + ".md")
		p, err := Parse(name, string(text))
		if err := errors.Join(unread, err); err != nil {
			panic(err) // the files are fixed
		}
		all = append(all, p)
	}
	return all
}

var (
	nameForm = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)
	fileForm = regexp.MustCompile(`(?s)\A(---[ \t]*\n.*?)\n---[ \t]*(?:\n|\z)(.*)`)
)

// Parse reads the file of the persona with that name.
func Parse(name, text string) (Persona, error) {
	parts := fileForm.FindStringSubmatch(doc.LF(text))
	switch {
	case !nameForm.MatchString(name):
		return Persona{}, errors.New("a name begins with a letter, and has only letters, digits, - and _")
	case slices.Contains([]string{Moderator, "accept", "reject"}, name):
		return Persona{}, fmt.Errorf("the name %s is reserved", name)
	case parts == nil:
		return Persona{}, errors.New("it does not open with front matter between two lines of ---")
	}
	p := Persona{Name: name, Voice: strings.TrimSpace(parts[2])}
	switch err := decode(parts[1], &p, yaml.DisallowUnknownField()); {
	case err != nil:
		return p, err
	case strings.TrimSpace(p.Lens) == "":
		return p, errors.New("its front matter has no lens")
	case p.Voice == "":
		return p, errors.New("nothing follows its front matter")
	}
	return p, nil
}

// Index returns the place of the named persona in all, or -1.
func Index(all []Persona, name string) int {
	return slices.IndexFunc(all, func(p Persona) bool { return p.Name == name })
}

// Names returns the names of personas.
func Names(personas []Persona) (names []string) {
	for _, p := range personas {
		names = append(names, p.Name)
	}
	return names
}
