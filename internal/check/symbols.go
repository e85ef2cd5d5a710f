package check

import (
	"fmt"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"deliberate/internal/ground"
)

// checkSymbols reports names that the plan takes to be in the code, and that are not.
func (c *checker) checkSymbols(defs map[string][]site) {
	var listings strings.Builder
	for _, b := range c.blocks {
		if b.form == listing {
			listings.WriteString(b.text + "\n")
		}
	}
	shown := finderOf(c.mentions).Lines(listings.String() + c.spec)
	for _, all := range c.subjects(isSymbol) {
		if slices.ContainsFunc(all, func(m *mention) bool { return m.claim == creates || m.done() }) {
			continue
		}
		var worst Finding
		for i, m := range all {
			// A name that the plan has brought up, shows in code or takes from the spec may be its own.
			fresh := shown[m.Name] != nil || slices.ContainsFunc(all[:i], func(o *mention) bool {
				return o.claim == introduces || o.claim == doubts || o.claim == names && madeFirst.MatchString(o.before) && o.amidMaking()
			})
			f := c.judgeSymbol(m, defs, fresh)
			if i == 0 && shown[m.Name] == nil && c.isTakenForGranted(all) {
				f = missing(Error, m, "in the code", "", defs)
			}
			if f.Severity == Error || worst.Severity == "" {
				if worst = f; f.Severity == Error {
					break
				}
			}
		}
		// A name that comes too late is reported as that, and not as missing too.
		late := slices.ContainsFunc(c.findings, func(f Finding) bool { return f.Subject == worst.Subject && f.Severity == Error })
		if worst.Severity != "" && !late {
			c.findings = append(c.findings, worst)
		}
	}
}

// isTakenForGranted reports whether a name that is nowhere in the code has to be
// there, by where it first stands and whatever the verb. Either it is placed in
// a file that no task changes, or a task works with it and it can be no
// dependency's: Go keeps it private, or the plan gives its file.
func (c *checker) isTakenForGranted(all []*mention) bool {
	m := all[0]
	if c.holders[m.Name] != nil || c.far[m.Name] || !m.isNotable() || !ground.IsCompound(m.Name) || m.claim == doubts {
		return false
	}
	placed := m.home != nil && c.view.Has(m.home.file) && path.Ext(m.home.file) == ".go"
	if m.block.task != nil {
		return m.isOblique() && (placed || c.isPrivate(m)) && !slices.ContainsFunc(all, (*mention).mayDefine)
	}
	return placed && len(all) == 1 && c.leavesAlone(m.home.file)
}

// leavesAlone reports whether the tasks name the files that they change, and this is not one.
func (p *plan) leavesAlone(file string) bool {
	changed := slices.DeleteFunc(slices.Clone(p.mentions), func(m *mention) bool { return m.block.task == nil || !m.edits })
	return len(changed) > 0 && !slices.ContainsFunc(changed, func(m *mention) bool { return m.file == file })
}

func missing(severity Severity, m *mention, where, home string, defs map[string][]site) Finding {
	name := strings.TrimPrefix(m.Qualifier+"."+m.Name, ".")
	return Finding{MissingSymbol, severity, m.Line, fmt.Sprintf("%s is not %s, and no task adds it%s", name, where, nearest(nearestSymbol(m, home, defs))), m.Name}
}

// judgeSymbol returns the fault in one mention, or a finding with no severity.
func (c *checker) judgeSymbol(m *mention, defs map[string][]site, fresh bool) Finding {
	home := ""
	if m.home != nil && c.view.Has(m.home.file) && ground.IsSource(m.home.file) {
		home = m.home.file
	}
	asserted, known, pointed := m.claim == asserts, m.isKnown(), m.isPointed()
	owner, owned := c.ownerOf(m, defs)
	passing := m.claim == names && (!m.amidMaking() || owned && !madeFirst.MatchString(m.before)) && !testName.MatchString(m.Name)
	distinct := ground.IsCompound(m.Name) || m.Called || m.Qualifier != "" || home != "" && m.Setting == ground.Inline
	if !asserted && (fresh || !pointed && !known && !passing) || !distinct || m.Setting == ground.Prose && !m.Called && home == "" {
		return Finding{}
	}
	fault := func(severity Severity, where string) Finding {
		return missing(severity, m, where, home, defs)
	}
	holders := c.holders[m.Name]
	anywhere := holders != nil || c.far[m.Name]
	outOfReach := holders == nil && c.isPrivate(m)
	absent := !anywhere || outOfReach && (asserted || known)

	switch {
	case owned && c.isMember(m.Name, owner):
	case owned:
		sure := (pointed || known || asItIs.MatchString(m.after) || governed.MatchString(m.before) && !makes.MatchString(m.before)) && !c.inherits(owner)
		return fault(errorIf(asserted && !anywhere || sure), "a member of "+m.Qualifier+" ("+owner.file+")")
	case home != "" && !slices.Contains(holders, home) && (asserted || defs[m.Name] == nil && (known || m.claim == changes)):
		// "Call the existing `load` in `cart.go`" may say where the call goes.
		return fault(errorIf(absent || asserted && m.Qualifier == "" && !editing.MatchString(m.before) && !calls.MatchString(m.before)), "in "+home)
	case absent:
		if severity := c.weighAbsence(m, home != "", defs[m.Qualifier] != nil); severity != "" {
			return fault(severity, "in the code")
		}
	case outOfReach && m.isNotable() && (pointed || m.isPresupposed()):
		return fault(Note, "in the packages that the plan names")
	}
	return Finding{}
}

// weighAbsence says how much it matters that m is nowhere in the code, or
// returns "" if it is as likely a dependency's. Placed means that the plan gives
// its file, and qualified that the code defines its qualifier.
func (c *checker) weighAbsence(m *mention, placed, qualified bool) Severity {
	known, pointed, notable, private := m.isKnown(), m.isPointed(), m.isNotable(), c.isPrivate(m)
	// Go names a dependency's symbols with their package, so any other name has to be here.
	ours := private || c.onlyGo() && (notable && !strings.Contains(m.Name, "_") || c.isOurs(m.Qualifier))
	switch {
	case !pointed && !known && !notable:
	case m.claim == asserts, m.Called && c.isOurs(m.Qualifier):
		return Error
	case ours:
		needed := m.claim == changes || calls.MatchString(m.before) || pointed && m.Called
		taken := pointed && !m.block.under(todayTitle) && !variable.MatchString(m.sentence()) || m.describesToday() || m.isPresupposed()
		return errorIf(needed && (private || notable) || private && (known || taken && (notable || qualified)))
	case m.claim == changes || known:
		return errorIf(m.Qualifier == "" && (reworks.MatchString(m.before) || m.claim == changes && m.Called))
	case notable && (placed || m.Called || calls.MatchString(m.before) || m.describesToday() || m.isPresupposed()):
		return Note
	}
	return ""
}

// isPrivate reports whether Go keeps m within its folder, so that no dependency has it.
func (c *code) isPrivate(m *mention) bool {
	return c.onlyGo() && !token.IsExported(m.Name) && !strings.Contains(m.Name, "_")
}

// isOurs reports whether a qualifier is one of the folders that the plan works in.
func (c *checker) isOurs(qualifier string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(c.folders)), func(folder string) bool { return path.Base(folder) == qualifier })
}

// onlyGo reports whether all the code that the plan names is Go.
func (c *code) onlyGo() bool {
	isGo := func(file string) bool { return path.Ext(file) == ".go" }
	return slices.ContainsFunc(c.near, isGo) && !slices.ContainsFunc(c.near, func(file string) bool {
		return ground.IsSource(file) && !isGo(file) && path.Ext(file) != ".sh"
	})
}

// A site is a definition and its file.
type site struct {
	ground.Definition
	file string
}

// definitions returns, by name, what the source files that the plan names
// declare, and the types that it names members of, wherever it works.
func (c *checker) definitions() map[string][]site {
	defs := map[string][]site{}
	for _, all := range c.subjects(isFile) {
		if file := all[0].file; ground.IsSource(file) {
			for _, d := range c.declared(file) {
				defs[d.Name] = append(defs[d.Name], site{d, file})
			}
		}
	}
	for _, m := range c.mentions {
		if defs[m.Qualifier] != nil || !namesType(m.Qualifier) {
			continue
		}
		for _, file := range slices.Sorted(slices.Values(c.holders[m.Qualifier])) {
			for _, d := range c.declared(file) {
				if d.Name == m.Qualifier || d.Owner == m.Qualifier {
					defs[d.Name] = append(defs[d.Name], site{d, file})
				}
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
