package doc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Stretch is one part of a word-level diff. At most one of its marks is set.
type Stretch struct {
	Text           string
	Removed, Added bool
}

// token matches a word, which may be a path, a run of blanks, or one other character.
var token = regexp.MustCompile(`(?s)/?[\pL\pN\pM_]+(?:['’/.-][\pL\pN\pM_]+)*|[ \t]+|.`)

// island is the most bytes of common text that two changes may swallow. Sentences
// share small words by chance, and a diff that keeps them cannot be read.
const island = 12

// WordDiff returns the stretches that turn before into after, in whole words and
// with "\n" for line ends. A removal comes ahead of what replaces it.
func WordDiff(before, after string) []Stretch {
	a, b := token.FindAllString(LF(before), -1), token.FindAllString(LF(after), -1)
	join := func(tokens []string) string { return strings.Join(tokens, "") }
	size := func(d lcs.Diff) int { return max(len(join(a[d.Start:d.End])), len(join(b[d.ReplStart:d.ReplEnd]))) }

	var changes []lcs.Diff
	for _, d := range lcs.DiffLines(a, b) {
		for len(changes) > 0 {
			last := changes[len(changes)-1]
			if len(strings.TrimSpace(join(a[last.End:d.Start]))) > min(island, size(last), size(d)) {
				break
			}
			d.Start, d.ReplStart, changes = last.Start, last.ReplStart, changes[:len(changes)-1]
		}
		changes = append(changes, d)
	}
	var diff []Stretch
	at := 0
	for i, d := range changes {
		limit := len(a)
		if i+1 < len(changes) {
			limit = changes[i+1].Start
		}
		d = slid(d, a[:limit], b)
		diff = append(diff, Stretch{Text: join(a[at:d.Start])},
			Stretch{Text: join(a[d.Start:d.End]), Removed: true}, Stretch{Text: join(b[d.ReplStart:d.ReplEnd]), Added: true})
		at = d.End
	}
	return slices.DeleteFunc(append(diff, Stretch{Text: join(a[at:])}), func(s Stretch) bool { return s.Text == "" })
}

// slid moves a pure insertion or removal on to the start of a word, if it says the
// same there.
func slid(d lcs.Diff, a, b []string) lcs.Diff {
	tokens, from, to := a, d.Start, d.End
	if from == to {
		tokens, from, to = b, d.ReplStart, d.ReplEnd
	} else if d.ReplStart < d.ReplEnd {
		return d
	}
	for n := 0; from+n > 0; n++ {
		if strings.TrimSpace(tokens[from+n-1]) == "" {
			return lcs.Diff{Start: d.Start + n, End: d.End + n, ReplStart: d.ReplStart + n, ReplEnd: d.ReplEnd + n}
		}
		if d.End+n == len(a) || tokens[from+n] != tokens[to+n] {
			break
		}
	}
	return d
}

// A Block is one untouched line of a text, or the whole lines that some edits
// changed. Its line ends are "\n".
type Block struct {
	Line          int // where it begins in the original
	Before, After string
	Edits         []string // IDs
}

// Blocks lays edits, oldest first, over the whole text that they were made for.
// One that does not match is in no block.
func Blocks(text string, edits []Edit) (blocks []Block) {
	p := Propose(LF(text))
	for _, e := range edits {
		if next, made, err := p.Replace(e.ID, e.Before, e.After); err == nil && made.Before == e.Before {
			p = next
		}
	}
	b := Block{Line: 1}
	flush := func() {
		if b.Before+b.After != "" {
			blocks, b = append(blocks, b), Block{Line: b.Line + strings.Count(b.Before, "\n")}
		}
	}
	whole := func(lines string) bool { return lines == "" || strings.HasSuffix(lines, "\n") }
	for _, c := range p.pieces {
		if c.added == "" && c.removed == "" {
			for line := range strings.Lines(c.text) {
				if whole(b.Before) && whole(b.After) {
					flush()
				}
				if b.Before, b.After = b.Before+line, b.After+line; whole(line) {
					flush()
				}
			}
			continue
		}
		b.Edits = appendNew(appendNew(b.Edits, c.added), c.removed)
		if c.added == "" {
			b.Before += c.text
		}
		if c.removed == "" {
			b.After += c.text
		}
	}
	flush()
	return blocks
}
