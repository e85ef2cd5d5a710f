package repo

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// MaxMatches is the most that one search returns.
const MaxMatches = 20_000

// A Query asks for the lines that match a regular expression.
type Query struct {
	Pattern    string // in Go's syntax; matched against one line at a time
	Scope      string // as [View.In] takes it
	IgnoreCase bool
	Limit      int // 0 means [MaxMatches]
}

// A Match is one line that a search found.
type Match struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"` // a very long line is cut around the match, and marked
}

// Search returns the first matches in order of path and line, and whether more
// were left. It passes over files that [View.Read] refuses, and over our own
// records unless the scope is that one file.
func (v *View) Search(ctx context.Context, q Query) (matches []Match, more bool, err error) {
	re, want, err := q.compile()
	if err != nil {
		return nil, false, fmt.Errorf("read pattern: %w", err)
	}
	files, err := v.In(q.Scope)
	if err != nil {
		return nil, false, err
	}
	scope, _ := Clean(q.Scope) // In took it
	files = filter(files, func(f File) bool { return f.Path == scope || !v.repo.IsRecord(f.Path) })
	limit := q.Limit
	if limit <= 0 || limit > MaxMatches {
		limit = MaxMatches
	}
	var mu sync.Mutex
	_, err = v.repo.scan(ctx, files, want, func(path, text string) bool {
		found := matchLines(re, want, path, []byte(text), limit+1)
		mu.Lock()
		defer mu.Unlock()
		at, _ := slices.BinarySearchFunc(matches, path, func(m Match, p string) int { return strings.Compare(m.Path, p) })
		matches = slices.Insert(matches, at, found...)
		matches = matches[:min(len(matches), limit+1)]
		return len(matches) <= limit
	})
	if err != nil {
		return nil, false, err
	}
	return matches[:min(len(matches), limit)], len(matches) > limit, nil
}

func (q Query) compile() (*regexp.Regexp, needles, error) {
	pattern := q.Pattern
	if q.IgnoreCase {
		pattern = "(?i)" + pattern
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, nil, err
	}
	re, err := regexp.Compile(pattern)
	return re, required(tree), err
}

// matchLines runs re on only those lines that hold a needle.
func matchLines(re *regexp.Regexp, want needles, path string, text []byte, limit int) []Match {
	var found []Match
	next := want.cursor(text)
	for from, number := 0, 1; len(found) < limit; number++ {
		hit := next(from)
		if hit >= len(text) {
			break
		}
		start := from + bytes.LastIndexByte(text[from:hit], '\n') + 1
		number += bytes.Count(text[from:start], []byte("\n"))
		line, _, _ := bytes.Cut(text[start:], []byte("\n"))
		from = start + len(line) + 1
		line = bytes.TrimSuffix(line, []byte("\r"))
		if at := re.FindIndex(line); at != nil {
			found = append(found, Match{path, number, Clip(string(line), at[0], maxMatchWidth)})
		}
	}
	return found
}
