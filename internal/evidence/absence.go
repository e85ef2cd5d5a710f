package evidence

import (
	"context"
	"fmt"
	"path"
	"strings"
	"sync"

	"deliberate/internal/repo"
)

// checkAbsence searches all of scope for squeezed text, whoever's territory it
// reaches into: what is absent from one seat's part may stand in the rest.
func (c Checker) checkAbsence(ctx context.Context, scope, text string) error {
	if _, err := c.View.In(scope); err != nil {
		return err
	}
	whole := c.whole()
	files, err := whole.In(scope)
	if err != nil {
		return err
	}
	if name, err := repo.Clean(text); err == nil && name != "." {
		if err := c.checkName(files, scope, name); err != nil {
			return err
		}
	}
	searched := map[string]bool{}
	for _, f := range files {
		searched[f.Path] = f.Path == scope || !c.skipped(f.Path)
	}
	var (
		mu    sync.Mutex
		first repo.Span
	)
	keep := func(f repo.File) bool { return searched[f.Path] }
	cover, err := whole.EachWith(ctx, longestWord(text), keep, func(name, content string) {
		for from, to := range squeezeLines(content).find(text) {
			mu.Lock()
			if c.better(name, first.Path) {
				first = repo.Span{Path: name, From: from, To: to}
			}
			mu.Unlock()
			break
		}
	})
	switch {
	case err != nil:
		return err
	case first.Path != "":
		return fmt.Errorf("it is not absent: it stands in %s", c.reveal(first.Path, first.Place()))
	case len(cover.Missed) > 0:
		missed := cover.Missed[0]
		return fmt.Errorf("the absence cannot be confirmed: %s is too large to search, or unreadable; narrow the scope", c.reveal(missed, missed))
	case cover.Searched == 0:
		return fmt.Errorf("%s holds no text file to search; widen the scope", scope)
	}
	return nil
}

// checkName refuses the absence of a name that a file or folder in scope has.
func (c Checker) checkName(files []repo.File, scope, name string) error {
	direct := path.Join(scope, name)
	found, listed := "", false
	for _, f := range files {
		if m, _ := c.View.Repo().Mount(f.Path); m.Outside {
			continue
		}
		// Case aside, because the file system may ignore it.
		listed = listed || strings.HasPrefix(strings.ToLower(f.Path)+"/", strings.ToLower(direct)+"/")
		// The match must end below the scope, whose own name is not inside it.
		full := "/" + squeeze(f.Path) + "/"
		at := strings.LastIndex(full, "/"+name+"/")
		if at >= 0 && !strings.HasPrefix("/"+squeeze(scope)+"/", full[:at+len(name)+2]) && c.better(f.Path, found) {
			found = f.Path
		}
	}
	if found != "" {
		return fmt.Errorf("it is not absent: it is a name in the path of %s", c.reveal(found, found))
	}
	if !listed && c.View.Repo().Exists(direct) {
		return fmt.Errorf("the absence cannot be confirmed: %s exists, but is withheld from searches", direct)
	}
	return nil
}

// skipped reports whether a folder's search passes over a file: the artifact
// and our records repeat the very names whose absence matters.
func (c Checker) skipped(name string) bool {
	m, _ := c.View.Repo().Mount(name)
	return m.Outside || name == c.Artifact || c.View.Repo().IsRecord(name)
}

// better reports whether a find in file a is more worth naming than one in b.
// The order is total, so a problem's words never depend on timing.
func (c Checker) better(a, b string) bool {
	if b == "" || c.View.Has(a) == c.View.Has(b) {
		return b == "" || a < b
	}
	return c.View.Has(a)
}

// reveal returns the place in file, if the seat may know of that file.
func (c Checker) reveal(file, place string) string {
	if c.View.Has(file) {
		return place
	}
	return "a file in another seat's territory"
}
