package ground

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/ground/lazy"
	"deliberate/internal/repo"
)

// A Claim is a territory that the user chose.
type Claim struct {
	Name  string
	Globs []string // as [repo.Matches] takes them
}

var namePattern = lazy.New(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

// Seat returns a panel of exactly the claimed delegates, in that order.
// Territories may overlap, but no two may hold the same files.
func (m *Map) Seat(claims []Claim) (Panel, error) {
	switch {
	case len(claims) == 0:
		return Panel{}, errors.New("seat territories: none was given; name one as NAME=GLOB")
	case len(claims) > MaxDelegates:
		return Panel{}, fmt.Errorf("seat %d territories: a panel has at most %d; merge some", len(claims), MaxDelegates)
	}
	panel := Panel{Why: "The territories are the ones that you gave."}
	var held [][]string
	for i, c := range claims {
		files, err := m.claimed(c)
		for j, earlier := range claims[:i] {
			switch {
			case strings.EqualFold(earlier.Name, c.Name):
				err = errors.New("the name is used twice; give one name all its globs, separated by commas")
			case err == nil && slices.Equal(held[j], files):
				err = fmt.Errorf("%s holds the same files as territory %q; give each something of its own", strings.Join(c.Globs, ","), earlier.Name)
			}
		}
		if err != nil {
			return Panel{}, fmt.Errorf("seat territory %q: %w", c.Name, err)
		}
		held = append(held, files)
		panel.Delegates = append(panel.Delegates, Delegate{
			Name:      c.Name,
			Territory: repo.Territory{Own: slices.Clone(c.Globs)},
			Summary:   fmt.Sprintf("%s (%s)", series(c.Globs), count(len(files), "file")),
		})
	}
	for i, files := range held {
		// Where territories overlap, ask about what this one alone holds.
		others := slices.Concat(claims[:i], claims[i+1:])
		alone := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			return slices.ContainsFunc(others, func(c Claim) bool { return repo.Matches(c.Globs, file) })
		})
		if len(alone) > 0 {
			files = alone
		}
		panel.Delegates[i].Question = m.question(files)
	}
	panel.fence()
	for i := range panel.Delegates {
		// A wide glob must not close the plan to anyone.
		if t := &panel.Delegates[i].Territory; !t.Allows(m.plan) {
			t.Own = append(t.Own, repo.Literal(m.plan))
		}
	}
	return panel, nil
}

// claimed checks one claim and returns its files, the most important first.
func (m *Map) claimed(c Claim) ([]string, error) {
	switch {
	case !namePattern.MatchString(c.Name):
		return nil, errors.New("a name is letters, digits, - and _, and starts with a letter or a digit")
	case strings.EqualFold(c.Name, "user"):
		return nil, errors.New("that name is kept for you; choose another")
	case len(c.Globs) == 0:
		return nil, errors.New("it has no glob; write NAME=GLOB")
	}
	for _, glob := range c.Globs {
		if !repo.ValidGlob(glob) {
			return nil, fmt.Errorf("%q is not a valid glob; write one from the repository's root, such as src/api/**", glob)
		}
		if len(m.matching([]string{glob})) == 0 {
			return nil, fmt.Errorf("%q matches no file; globs start at the repository's root, ** crosses folders, and the plan, secret and git-ignored files do not count", glob)
		}
	}
	return m.matching(c.Globs), nil
}

// matching returns the files that globs cover, less the plan, the most important first.
func (m *Map) matching(globs []string) []string {
	var files []string
	for _, f := range m.view.Files() {
		if (m.tree.files[f.Path] || f.Path == m.spec) && repo.Matches(globs, f.Path) {
			files = append(files, f.Path)
		}
	}
	weight := func(file string) float64 {
		if file == m.spec {
			return 1
		}
		return m.code[file] + m.delivery[file]
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(weight(b), weight(a)) })
	return files
}
