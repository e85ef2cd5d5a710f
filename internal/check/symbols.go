package check

import (
	"fmt"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"deliberate/internal/ground"
)

var (
	theHelper = regexp.MustCompile(`\bthe (?:[\w-]+ )?§ ` + codeNoun + `|\bthe ` + codeNoun + ` §`)
	takenFrom = ending(`\b(?:from|by|on) (?:the )?`)
	calls     = ending(`\b(?:call(?:s|ing)?|invok(?:e|es|ing)|delegates? to) (?:the )?`)
	inside    = ending(`^(?:in|inside) (?:the )?|\b(?:beside|next to|alongside|just (?:before|after)|have) (?:the )?`)
)

// checkSymbols reports names that the plan takes to be in the code, and that are not.
func (c *checker) checkSymbols() {
	var listings strings.Builder
	var wanted []string
	for _, b := range c.blocks {
		if b.form == listing {
			listings.WriteString(b.text + "\n")
		}
	}
	for _, m := range c.mentions {
		wanted = append(wanted, m.Name)
	}
	shown := ground.NewNames(wanted...).Lines(listings.String() + c.spec)
	defs := c.definitions()
	for _, all := range c.subjects(isSymbol) {
		if slices.ContainsFunc(all, func(m *mention) bool { return m.claim == creates || m.done() }) {
			continue
		}
		var worst Finding
		for i, m := range all {
			// A name that the plan has brought up, shows in code or takes from the spec may be its own.
			fresh := shown[m.Name] != nil || slices.ContainsFunc(all[:i], func(o *mention) bool { return o.claim == introduces || o.claim == doubts })
			if f := c.judgeSymbol(m, defs, fresh); f.Severity == Error || worst.Severity == "" {
				if worst = f; f.Severity == Error {
					break
				}
			}
		}
		if worst.Severity != "" {
			c.findings = append(c.findings, worst)
		}
	}
}

// judgeSymbol returns the fault in one mention, or a finding with no severity.
func (c *checker) judgeSymbol(m *mention, defs map[string][]site, fresh bool) Finding {
	home := ""
	if m.home != nil && c.view.Has(m.home.file) && ground.IsSource(m.home.file) {
		home = m.home.file
	}
	helper := theHelper.MatchString(m.sentence()) && (m.claim == uses || m.claim == changes || m.claim == names && !makes.MatchString(m.before))
	// "… from `load` in `cart.go`" places a name as surely as "the `load` helper" does.
	helper = helper || home != "" && m.claim == names && takenFrom.MatchString(m.before)
	pointed := m.claim == changes || m.claim == uses || m.claim == names && inside.MatchString(m.before)
	distinct := ground.IsCompound(m.Name) || m.Called || m.Qualifier != "" || home != "" && m.Setting == ground.Inline
	if m.claim != asserts && (fresh || !pointed && !helper) || !distinct || m.Setting == ground.Prose && !m.Called && home == "" {
		return Finding{}
	}
	holders := c.holders[m.Name]
	holds := func(folder string) bool {
		return slices.ContainsFunc(holders, func(file string) bool { return path.Dir(file) == folder })
	}
	owner := slices.IndexFunc(defs[m.Qualifier], func(s site) bool { return s.Owner == "" && s.To > s.Line })
	// Go keeps a name that is not exported within its folder.
	private := c.onlyGo() && !token.IsExported(m.Name) && m.Qualifier == "" && !strings.Contains(m.Name, "_")
	anywhere := holders != nil || c.far[m.Name] != ""
	fault := func(sure bool, where string) Finding {
		name := strings.TrimPrefix(m.Qualifier+"."+m.Name, ".")
		return Finding{MissingSymbol, errorIf(sure), m.Line, fmt.Sprintf("%s is not %s, and no task adds it%s", name, where, nearest(nearestSymbol(m, home, defs))), m.Name}
	}
	switch {
	case owner >= 0 && token.IsExported(m.Qualifier):
		// A member that is found elsewhere may be inherited.
		if s := defs[m.Qualifier][owner]; !holds(path.Dir(s.file)) {
			return fault(!anywhere || !inherits(c.read(s.file), s), "a member of "+m.Qualifier+" ("+s.file+")")
		}
	case home != "" && !slices.Contains(holders, home):
		if defs[m.Name] != nil && m.claim != asserts && !helper {
			return Finding{} // it is to be used in that file
		}
		if m.claim == asserts || m.claim == changes || helper {
			return fault(m.Qualifier == "" && (!anywhere || m.claim == asserts && !editing.MatchString(m.before) || holders == nil && private), "in "+home)
		}
		fallthrough
	case !anywhere || holders == nil && private && m.claim == asserts:
		if anywhere && !private {
			break
		}
		ours := m.Qualifier == "" && (private && (helper || m.Called || calls.MatchString(m.before)) || m.claim == changes && (m.Called || helper))
		return fault(m.claim == asserts && (m.Qualifier == "" || c.isOurs(m.Qualifier)) || ours || m.Called && c.isOurs(m.Qualifier), "in the code")
	}
	return Finding{}
}

// isOurs reports whether a qualifier is one of the folders that the plan works in.
func (c *checker) isOurs(qualifier string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(c.folders)), func(folder string) bool { return path.Base(folder) == qualifier })
}

// onlyGo reports whether all the code that the plan names is Go.
func (c *checker) onlyGo() bool {
	isGo := func(file string) bool { return path.Ext(file) == ".go" }
	return slices.ContainsFunc(c.near, isGo) && !slices.ContainsFunc(c.near, func(file string) bool {
		return ground.IsSource(file) && !isGo(file) && path.Ext(file) != ".sh"
	})
}

var (
	embedded = regexp.MustCompile(`^\s*\*?[\w.]+\s*(//.*)?$`)
	derives  = regexp.MustCompile(`extends|\w\s*[(:<]\s*\w`)
)

// inherits reports whether the type at s may have members that are declared elsewhere.
func inherits(text string, s site) bool {
	lines := strings.Split(text, "\n")
	if s.To > len(lines) {
		return true // the file has changed meanwhile
	}
	if path.Ext(s.file) == ".go" {
		return slices.ContainsFunc(lines[s.Line:s.To], embedded.MatchString)
	}
	return derives.MatchString(lines[s.Line-1]) || path.Ext(s.file) == ".rs"
}

// A site is a definition and its file.
type site struct {
	ground.Definition
	file string
}

// definitions returns, by name, what the source files that the plan names declare.
func (c *checker) definitions() map[string][]site {
	defs := map[string][]site{}
	for _, all := range c.subjects(isFile) {
		if file := all[0].file; ground.IsSource(file) {
			for _, d := range ground.Definitions(file, c.read(file)) {
				defs[d.Name] = append(defs[d.Name], site{d, file})
			}
		}
	}
	return defs
}

// nearestSymbol says where the definition most like m is, or returns "".
func nearestSymbol(m *mention, home string, defs map[string][]site) string {
	for _, fits := range []func(site) bool{
		func(s site) bool {
			return s.Name == m.Name || s.file == home || s.Owner != "" && s.Owner == m.Qualifier
		},
		func(site) bool { return true },
	} {
		var candidates []string
		for name, sites := range defs {
			if slices.ContainsFunc(sites, fits) {
				candidates = append(candidates, name)
			}
		}
		if sites := defs[closest(m.Name, candidates)]; sites != nil {
			s := sites[slices.IndexFunc(sites, fits)]
			return fmt.Sprintf("%s at %s:%d", s, s.file, s.Line)
		}
	}
	return ""
}
