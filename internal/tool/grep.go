package tool

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"deliberate/internal/repo"
)

// grepPage is the most matches on a page. A seat that gets this many does
// better to narrow its search than to pay for more.
const grepPage = 200

// grep shows matching lines under the paths of their files.
func grep(ctx context.Context, v *repo.View, a arguments, p *page) error {
	switch {
	case a.Pattern == "":
		return errors.New("pattern is empty")
	case a.Offset >= repo.MaxMatches:
		return fmt.Errorf("a search ends at %d matches; narrow the pattern or the path", repo.MaxMatches)
	}
	matches, more, err := v.Search(ctx, repo.Query{Pattern: a.Pattern, Scope: a.Path, IgnoreCase: a.IgnoreCase, Limit: a.Offset + grepPage})
	switch {
	case err != nil:
		return err
	case len(matches) == 0:
		p.note("no matches%s", withinTerritory(v))
	case a.Offset >= len(matches):
		return pastEnd(a.Offset, len(matches))
	}
	next, file := a.Offset, ""
	for ; next < len(matches); next++ {
		m := matches[next]
		entry := repo.Numbered(m.Line, m.Text)
		if m.Path != file {
			entry, file = m.Path+"\n"+entry, m.Path
		}
		if !p.add(entry) {
			break
		}
		p.show(repo.Span{Path: m.Path, From: m.Line, To: m.Line})
	}
	if more || next < len(matches) {
		p.note("paged: matches %d-%d; narrow the search, or repeat with offset %d for more", a.Offset+1, next, next)
	}
	return noteOversized(v, a.Path, p)
}

// noteOversized keeps a search from looking complete when it was not.
func noteOversized(v *repo.View, scope string, p *page) error {
	files, err := v.In(scope)
	var skipped []string
	for _, f := range files {
		if f.Size > repo.MaxFileSize {
			if _, err := v.Read(f.Path); errors.Is(err, repo.ErrTooLarge) { // and not just binary
				skipped = append(skipped, f.Path)
			}
		}
	}
	if skipped != nil {
		p.note("too large to search: %s", strings.Join(skipped, ", "))
	}
	return err
}

// withinTerritory qualifies an empty result for a seat that sees only a part.
func withinTerritory(v *repo.View) string {
	if len(v.Files()) < len(v.Repo().Files()) {
		return "; other seats' territories were not searched"
	}
	return ""
}
