package repo

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A needle is a literal that is found by skipping to its rarest byte, which is
// many times faster than running a regular expression.
type needle struct {
	text   []byte
	fold   bool
	offset int  // of the anchor in text
	anchor byte // in one case only
}

// needles are literals of which every match holds at least one. Having none
// rules nothing out.
type needles []needle

// maxNeedles is about where a pass for each costs as much as the expression.
const maxNeedles = 64

// commonBytes are the bytes most often met in source code, commonest first.
const commonBytes = " e\tt\nrnaiso0lc,du)(pf.m/_x1g\"=hb:2vy{}ASETRICkw3O4NPLD8M6F-5*UB79V[]G;"

// required returns the needles for an expression.
func required(re *syntax.Regexp) needles {
	switch re.Op {
	case syntax.OpLiteral:
		return literalNeedles(string(re.Rune), re.Flags&syntax.FoldCase != 0)
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return required(re.Sub[0])
		}
	case syntax.OpConcat:
		var best needles
		for _, sub := range re.Sub {
			if ns := required(sub); ns.shortest() > best.shortest() {
				best = ns
			}
		}
		return best
	case syntax.OpAlternate:
		var all needles
		for _, sub := range re.Sub {
			ns := required(sub)
			if all = append(all, ns...); ns == nil || len(all) > maxNeedles {
				return nil
			}
		}
		return all
	}
	return nil
}

// literalNeedles uses the literal's longest run of ASCII, which is the same
// bytes before decoding as after.
func literalNeedles(literal string, fold bool) needles {
	runs := strings.FieldsFunc(literal, func(c rune) bool { return c >= utf8.RuneSelf })
	if len(runs) == 0 {
		return nil
	}
	text := slices.MaxFunc(runs, func(a, b string) int { return len(a) - len(b) })
	if fold {
		text = strings.ToLower(text)
	}
	n := needle{text: []byte(text), fold: fold}
	for i, c := range n.text {
		if i == 0 || rarity(c) > rarity(n.anchor) {
			n.offset, n.anchor = i, c
		}
	}
	ns := needles{n}
	if fold && 'a' <= n.anchor && n.anchor <= 'z' {
		n.anchor -= 'a' - 'A'
		ns = append(ns, n)
	}
	// Two letters have a third case outside ASCII: the Kelvin sign and long s.
	for letter, other := range map[string]string{"k": "\u212a", "s": "\u017f"} {
		if fold && strings.Contains(text, letter) {
			ns = append(ns, needle{text: []byte(other), anchor: other[0]})
		}
	}
	return ns
}

func rarity(c byte) int {
	if i := strings.IndexByte(commonBytes, c); i >= 0 {
		return i
	}
	return len(commonBytes)
}

// shortest measures how much the needles rule out.
func (ns needles) shortest() int {
	least := 0
	for _, n := range ns {
		if n.anchor < utf8.RuneSelf && (least == 0 || len(n.text) < least) {
			least = len(n.text)
		}
	}
	return least
}

func (ns needles) in(data []byte) bool {
	return ns == nil || slices.ContainsFunc(ns, func(n needle) bool { return n.index(data, 0) < len(data) })
}

// index returns the first place of n at or after from, or else len(data).
func (n needle) index(data []byte, from int) int {
	for ; from+len(n.text) <= len(data); from++ {
		skip := bytes.IndexByte(data[from+n.offset:], n.anchor)
		if from += skip; skip < 0 || from+len(n.text) > len(data) {
			break
		}
		found := data[from : from+len(n.text)]
		// The first test is a cheap way out that holds for either case.
		if found[0]|0x20 == n.text[0]|0x20 && (bytes.Equal(found, n.text) || n.fold && bytes.EqualFold(found, n.text)) {
			return from
		}
	}
	return len(data)
}

// cursor returns a function that gives the first place of any needle at or
// after from, or else len(data). Its argument must never decrease.
func (ns needles) cursor(data []byte) func(from int) int {
	places := slices.Repeat([]int{-1}, len(ns))
	return func(from int) int {
		for i, n := range ns {
			if places[i] < from {
				places[i] = n.index(data, from)
			}
		}
		return slices.Min(places)
	}
}
