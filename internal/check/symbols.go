package check

import (
	"fmt"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"deliberate/internal/ground"
	"deliberate/internal/ground/lazy"
)

var (
	definite   = ending(`\b(?:the|its|our) (?:[\w'’-]+ ){0,2}`)
	nounAfter  = lazy.New(`^ (?:test )?` + codeNoun + `\b`)
	nounBefore = ending(`\b(?:the|its|our) (?:[\w'’-]+ )?` + codeNoun + ` `)
	takenFrom  = ending(`\b(?:from|by|on) (?:the )?`)
	// reasoned matches a name that a statement of fact rests on: "because §", "is checked by §".
	reasoned = ending(`\b(?:since|because|thanks to) |\b(?:is|are|gets?) (?:\w+ )?\w+(?:ed|en|ne|lt) (?:[\w-]+ ){0,3}by `)
	asItIs   = lazy.New(`\b(?:today|currently|right now|at present|as is|as it stands)\b`)
	governed = ending(`\b(?:from|by|on|in|inside|of|via|through|with|like|after|before) (?:the )?`)
	theOne   = ending(`\b(?:from|by|on|in|of|to|via|through|with|like|after|before|against|around|uses?|calls?) the `)
	testName = lazy.New(`^(?:[Tt]est|Example|Benchmark|Fuzz)`)
	reworks  = ending(`\b(?:modify|edit|refactor|rework|rename|teach) ` + fillers)
	calls    = ending(`\b(?:call(?:s|ing)?|invok(?:e|es|ing)|delegates? to) (?:the )?(?:existing )?`)
	inside   = ending(`^(?:in|inside) (?:the )?|\b(?:beside|next to|alongside|just (?:before|after)|have) (?:the )?`)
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
	asserted := m.claim == asserts
	known := m.isKnown()
	pointed := m.claim >= uses || m.claim == names && (inside.MatchString(m.before) || m.block.under(todayTitle) || m.describesToday())
	distinct := ground.IsCompound(m.Name) || m.Called || m.Qualifier != "" || home != "" && m.Setting == ground.Inline
	owner, owned := c.ownerOf(m, defs)
	leaned := m.claim == names && (takenFrom.MatchString(m.before) || !makes.MatchString(m.before)) && !testName.MatchString(m.Name)
	if !asserted && (fresh || !pointed && !known && !leaned) || !distinct || m.Setting == ground.Prose && !m.Called && home == "" {
		return Finding{}
	}
	fault := func(sure bool, where string) Finding {
		name := strings.TrimPrefix(m.Qualifier+"."+m.Name, ".")
		return Finding{MissingSymbol, errorIf(sure), m.Line, fmt.Sprintf("%s is not %s, and no task adds it%s", name, where, nearest(nearestSymbol(m, home, defs))), m.Name}
	}
	holders := c.holders[m.Name]
	anywhere := holders != nil || c.far[m.Name]
	// Go keeps a name that is not exported within its folder, so no dependency has it.
	private := c.onlyGo() && !token.IsExported(m.Name) && !strings.Contains(m.Name, "_")
	absent := !anywhere || holders == nil && private && (asserted || known)
	// Arguments and names in capitals are mostly locals, variables of the environment and SQL.
	notable := m.leads && m.Qualifier == "" && m.Setting == ground.Inline && m.Name != strings.ToUpper(m.Name)

	if owned {
		if c.isMember(m.Name, owner) {
			return Finding{}
		}
		sure := (pointed || known || governed.MatchString(m.before) && !makes.MatchString(m.before)) && !c.inherits(owner)
		return fault(asserted && !anywhere || sure, "a member of "+m.Qualifier+" ("+owner.file+")")
	}
	switch {
	case home != "" && !slices.Contains(holders, home) && (asserted || defs[m.Name] == nil && (known || m.claim == changes)):
		// "Call the existing `load` in `cart.go`" may say where the call goes.
		return fault(absent || asserted && m.Qualifier == "" && !editing.MatchString(m.before) && !calls.MatchString(m.before), "in "+home)
	case !absent && holders == nil && private && notable && (pointed || m.isPresupposed()):
		return fault(false, "in the packages that the plan names")
	case !absent:
		return Finding{}
	case !pointed && !known:
		if notable && (private || m.Called || home != "" || m.isPresupposed()) {
			return fault(private && m.isPresupposed(), "in the code")
		}
	case asserted, m.Called && c.isOurs(m.Qualifier):
		return fault(true, "in the code")
	case private:
		return fault(known || m.Called || m.claim == changes || calls.MatchString(m.before) || notable && (m.describesToday() || m.isPresupposed()), "in the code")
	case m.claim == changes || known:
		return fault(m.Qualifier == "" && (reworks.MatchString(m.before) || m.claim == changes && m.Called), "in the code")
	case notable && (home != "" || m.Called || calls.MatchString(m.before) || m.describesToday()):
		return fault(false, "in the code")
	}
	return Finding{} // as likely a dependency's
}

// isPresupposed reports whether m is spoken of as the reader knows it, as in "builds on the `load` wrapper".
func (m *mention) isPresupposed() bool {
	return theOne.MatchString(m.before) && !makes.MatchString(m.before) && !future.MatchString(m.sentence())
}

// describesToday reports whether m lies in an account of the code as it is.
func (m *mention) describesToday() bool {
	return (m.block.task == nil && m.block.under(todayTitle) || asItIs.MatchString(m.sentence())) && !future.MatchString(m.sentence()) && !makes.MatchString(m.sentence())
}

// isKnown reports whether the wording takes a symbol to be familiar, as in "the
// `load` helper", "mirror `load`" and "from `load` in `cart.go`".
func (m *mention) isKnown() bool {
	if m.claim != names && m.claim < uses {
		return false
	}
	titled := definite.MatchString(m.before) && nounAfter.MatchString(m.after) || nounBefore.MatchString(m.before)
	return reasoned.MatchString(m.before) && !future.MatchString(m.after) || titled && (m.claim != names || leansOn.MatchString(m.before) || !makes.MatchString(m.before)) ||
		consults.MatchString(m.before) && !strings.HasSuffix(m.before, "like ") || m.home != nil && takenFrom.MatchString(m.before)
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
