package ground

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"deliberate/internal/repo"
)

// maxUses is how many definitions may use a symbol before no one of them is
// worth pointing out.
const maxUses = 30

// margin is how many lines are shown on each side of a line that stands alone.
const margin = 6

// findUses returns the definitions that use the plan's symbols, the heaviest
// first. A symbol's weight is shared among its users, so the only caller of one
// function outranks one of many, and a caller of several outranks both.
func (l *lookup) findUses() []site {
	files := slices.Sorted(maps.Keys(l.sources))
	all := map[repo.Span]site{}
	for _, s := range l.symbols {
		users, tests := map[repo.Span]int{}, map[repo.Span]int{}
		for _, file := range files {
			src, found := l.sources[file], users
			if len(src.hits[s.Name]) == 0 || !s.visible(file, src.text) {
				continue
			}
			if isTest(file) {
				found = tests
			}
			for _, line := range slices.Backward(src.hits[s.Name]) { // so that the first use stays
				if !src.declares(s.Name, line) && s.usedIn(file, src.lines[line-1]) {
					found[src.around(file, line)] = line
				}
			}
		}
		for _, found := range []map[repo.Span]int{users, tests} {
			if len(found) > maxUses {
				continue
			}
			for span, line := range found {
				share := s.weight / float64(len(found))
				if !l.isNear(span.Path) && !compound(s.Name) && s.Owner != "" {
					share /= 8 // as likely another type's member
				}
				all[span] = site{span, cmp.Or(all[span].line, line), all[span].weight + share}
			}
		}
	}
	return slices.SortedFunc(maps.Values(all), func(a, b site) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.Path, b.Path), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
}

// usedIn reports whether a line that holds the name of s refers to s.
func (s symbol) usedIn(file, line string) bool {
	line = strings.TrimSpace(line)
	switch {
	case commentLine.MatchString(line):
		return false
	case language(s.Path) == "go" && s.Owner == "" && path.Dir(file) != path.Dir(s.Path):
		return compound(s.Name) && strings.Contains(line, "."+s.Name) || strings.Contains(line, s.module()+"."+s.Name)
	case s.Owner != "" && !compound(s.Name):
		return strings.Contains(line, "."+s.Name) || language(file) != "go" && strings.Contains(line, s.Name+"(")
	}
	return true
}

func (src *source) declares(name string, line int) bool {
	return slices.ContainsFunc(src.defs, func(d Definition) bool { return d.Line == line && d.Name == name })
}

// around returns the definition that holds line, or else the lines near it.
func (src *source) around(file string, line int) repo.Span {
	if d, ok := Enclosing(src.defs, line); ok && d.Name != "_" {
		return repo.Span{Path: file, From: d.From, To: d.To}
	}
	return window(file, line)
}

// window returns the lines near line. It may run past the end of the file.
func window(file string, line int) repo.Span {
	return repo.Span{Path: file, From: max(1, line-margin), To: line + margin}
}
