package repo

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Territory says which paths one seat may read, in globs as [Matches] takes
// them. The zero value opens everything.
type Territory struct {
	Own    []string `json:"own,omitempty"`
	Others []string `json:"others,omitempty"`
}

// Allows reports whether path is the seat's own, or nobody else's.
func (t Territory) Allows(path string) bool {
	return Matches(t.Own, path) || !Matches(t.Others, path)
}

// globMarks are the characters that mean something in a glob.
const globMarks = `*?[]{}\`

// Matches reports whether any of the doublestar globs matches path. A folder's
// plain name, or a glob that ends in a slash, covers all that is under it.
func Matches(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.TrimPrefix(glob, "./")
		if name, ok := plainName(glob); ok {
			name = strings.TrimSuffix(name, "/")
			rest, ok := strings.CutPrefix(path, name)
			return name == "" || name == "." || ok && (rest == "" || rest[0] == '/')
		}
		if strings.HasSuffix(glob, "/") {
			glob += "**/*"
		}
		return doublestar.MatchUnvalidated(glob, path)
	})
}

// plainName returns the one name that glob stands for, if it has no wildcard.
func plainName(glob string) (string, bool) {
	if !strings.ContainsAny(glob, globMarks) {
		return glob, true
	}
	var name []byte
	for i := 0; i < len(glob); i++ {
		if glob[i] == '\\' && i+1 < len(glob) {
			i++
		} else if strings.IndexByte(globMarks, glob[i]) >= 0 {
			return "", false
		}
		name = append(name, glob[i])
	}
	return string(name), true
}

// Literal returns the glob that matches path and what is under it, whatever
// characters it holds.
func Literal(path string) string {
	var glob []byte
	for _, c := range []byte(path) {
		if strings.IndexByte(globMarks, c) >= 0 {
			glob = append(glob, '\\')
		}
		glob = append(glob, c)
	}
	return string(glob)
}

// ValidGlob reports whether glob is well formed and stays inside the root.
func ValidGlob(glob string) bool {
	return glob != "" && !path.IsAbs(glob) && !slices.Contains(strings.Split(glob, "/"), "..") &&
		doublestar.ValidatePattern(glob)
}
