package check

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"deliberate/internal/ground"
	"deliberate/internal/ground/lazy"
	"deliberate/internal/repo"
)

// namesType reports whether a qualifier is spelt as a type is, and unlike most variables.
func namesType(qualifier string) bool {
	return token.IsExported(qualifier) || ground.IsCompound(qualifier)
}

var typeKeyword = lazy.New(`\b(?:type|class|struct|interface|enum|trait|record|object|module)\b`)

// ownerOf returns the type that qualifies m, preferring one in the file that m is placed in.
func (c *checker) ownerOf(m *mention, defs map[string][]site) (owner site, ok bool) {
	if !namesType(m.Qualifier) {
		return site{}, false
	}
	for _, s := range defs[m.Qualifier] {
		if lines := c.linesOf(s); s.Owner != "" || len(lines) == 0 || !typeKeyword.MatchString(lines[0]) {
			continue
		}
		if !ok || m.home != nil && m.home.file == s.file {
			owner, ok = s, true
		}
	}
	return owner, ok
}

// linesOf returns a declaration without its doc comment, or nil if the file has shrunk meanwhile.
func (c *code) linesOf(s site) []string {
	if lines := repo.Lines(c.read(s.file)); s.To <= len(lines) {
		return lines[s.Line-1 : s.To]
	}
	return nil
}

// isMember reports whether a type may have this member. Go is parsed, so there
// a comment or another type's member does not count. Elsewhere members can be
// added from outside, and any word in the type's folder does.
func (c *checker) isMember(name string, owner site) bool {
	exact := path.Ext(owner.file) == ".go" && !c.inherits(owner)
	return slices.ContainsFunc(c.holders[name], func(file string) bool {
		return (!exact && path.Dir(file) == path.Dir(owner.file)) || slices.ContainsFunc(c.declared(file), func(d ground.Definition) bool {
			return d.Name == name && d.Owner == owner.Name
		})
	})
}

var (
	embedded = lazy.New(`^\s*\*?[\w.]+(\[.*\])?\s*(//.*|\x60.*)?$`)
	borrowed = lazy.New(`=|\{\s*\*?[\w.]+\s*[;}]`) // an alias, or an embedding on one line
	derives  = lazy.New(`extends|\w\s*[(:<]\s*\w`)
)

// inherits reports whether the type at s may have members that are declared elsewhere.
func (c *code) inherits(s site) bool {
	lines := c.linesOf(s)
	switch {
	case lines == nil:
		return true
	case path.Ext(s.file) == ".go":
		return borrowed.MatchString(lines[0]) || slices.ContainsFunc(lines[1:], embedded.MatchString)
	}
	return derives.MatchString(lines[0]) || strings.HasSuffix(s.file, ".rs")
}
