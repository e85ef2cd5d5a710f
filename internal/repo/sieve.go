package repo

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// A sieve is a deterministic automaton that passes over the lines that an
// expression cannot match, at one table look-up for each byte. Package regexp
// has none, and is ten times slower on an expression with no literal.
//
// Where it cannot tell, at a byte outside ASCII or beyond its last state, it
// stops as it does at a match. The expression itself has the last word.
type sieve []uint32

const (
	// maxStates bounds the time to build a sieve, and its size, to half a megabyte.
	maxStates = 512
	// A state is the offset of its row, which has an entry for each byte.
	rowSize = 256
	stop    = 1<<32 - 1
)

// A progress is what a state stands for.
type progress struct {
	threads []uint32 // the instructions that matches under way have reached
	last    rune     // stands for the kind of byte before; -1 at a line's start
}

// newSieve builds the states nearest to the start first, as those are met most.
func newSieve(prog *syntax.Prog) sieve {
	anchored := slices.ContainsFunc(prog.Inst, func(i syntax.Inst) bool { return i.Op == syntax.InstEmptyWidth })
	states, rows := []progress{{last: -1}}, map[string]uint32{}
	var key []byte
	rowOf := func(p progress) uint32 {
		if !anchored {
			p.last = -1
		}
		if len(p.threads) == 0 && p.last == -1 {
			return 0
		}
		key = append(key[:0], byte(p.last))
		for _, pc := range p.threads {
			key = binary.AppendUvarint(key, uint64(pc))
		}
		row, known := rows[string(key)]
		if !known {
			if len(states) == maxStates {
				return stop
			}
			row = uint32(len(states) * rowSize)
			rows[string(key)], states = row, append(states, p)
		}
		return row
	}
	var s sieve
	for i := 0; i < len(states); i++ {
		row := slices.Repeat([]uint32{stop}, rowSize)
		for _, kind := range []rune{'a', ' '} {
			ready, matched := states[i].reach(prog, kind)
			for c := rune(0); c < utf8.RuneSelf && !matched; c++ {
				if syntax.IsWordChar(c) == syntax.IsWordChar(kind) && c != '\n' {
					row[c] = rowOf(progress{consume(prog, ready, c), kind})
				}
			}
		}
		row['\n'] = 0
		if _, matched := states[i].reach(prog, -1); matched {
			row['\n'], row['\r'] = stop, stop
		}
		s = append(s, row...)
	}
	return s
}

// reach returns the instructions that wait for the next byte, which is -1 at a
// line's end, and whether a match ends before it. A match may start anywhere.
func (p progress) reach(prog *syntax.Prog, next rune) (ready []uint32, matched bool) {
	holds := syntax.EmptyOpContext(p.last, next)
	seen := make([]bool, len(prog.Inst))
	for todo := append(slices.Clone(p.threads), uint32(prog.Start)); len(todo) > 0; todo = todo[1:] {
		pc := todo[0]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				todo = append(todo, inst.Out)
			}
		default:
			ready = append(ready, pc)
		}
	}
	slices.Sort(ready)
	return ready, false
}

// consume returns where the instructions that accept c lead.
func consume(prog *syntax.Prog, ready []uint32, c rune) (threads []uint32) {
	for _, pc := range ready {
		if inst := &prog.Inst[pc]; inst.MatchRune(c) {
			threads = append(threads, inst.Out)
		}
	}
	return threads
}

// index returns a place in the first line of text that may match, or else
// len(text). A line's end counts as in it.
func (s sieve) index(text []byte) int {
	var row uint32
	for i, c := range text {
		if row = s[row+uint32(c)]; row == stop {
			return i
		}
	}
	if last := len(text) - 1; last >= 0 && text[last] != '\n' && s[row+'\n'] == stop {
		return last
	}
	return len(text)
}
