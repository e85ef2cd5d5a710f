package check

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"deliberate/internal/ground"
	"deliberate/internal/repo"
)

// code is what the repository holds of the things that a plan names.
type code struct {
	view    *repo.View
	tree    *ground.Tree
	beside  string              // the plan's own folder
	near    []string            // the files that the plan names in full
	folders map[string]bool     // where the plan works
	holders map[string][]string // for each name, the files in those folders that hold it, sorted
	far     map[string]string   // for any other name, the first file elsewhere that does
}

// survey resolves the files that are mentioned, and searches for the symbols:
// first where the plan works, and then once through the tree for the rest.
func survey(ctx context.Context, view *repo.View, plan string, mentions []*mention) (*code, error) {
	c := &code{view: view, beside: path.Dir(plan), folders: map[string]bool{}, holders: map[string][]string{}, far: map[string]string{}}
	files := make([]string, 0, len(view.Files()))
	for _, f := range view.Files() {
		files = append(files, f.Path)
	}
	c.tree = ground.NewTree(files)
	c.place(mentions)

	var wanted []string
	for _, m := range mentions {
		wanted = append(wanted, m.Name)
	}
	err := c.search(ctx, wanted, true, func(name, file string) { c.holders[name] = append(c.holders[name], file) })
	if err != nil {
		return nil, err
	}
	for _, files := range c.holders {
		slices.Sort(files)
	}
	wanted = slices.DeleteFunc(wanted, func(name string) bool { return name == "" || c.holders[name] != nil })
	return c, c.search(ctx, wanted, false, func(name, file string) {
		if first, ok := c.far[name]; !ok || file < first {
			c.far[name] = file
		}
	})
}

// search calls hit, one call at a time, for each of the names in each file
// inside the plan's folders, or outside them. Prose does not count, as it may
// repeat the plan.
func (c *code) search(ctx context.Context, wanted []string, inside bool, hit func(name, file string)) error {
	if len(wanted) == 0 {
		return nil
	}
	var mu sync.Mutex
	finder := ground.NewNames(wanted...)
	return c.view.Each(ctx, func(f repo.File) bool {
		_, mounted := c.view.Repo().Mount(f.Path)
		return c.folders[path.Dir(f.Path)] == inside && !mounted && !strings.HasSuffix(f.Path, ".md")
	}, func(file, text string) {
		found := finder.Lines(text)
		mu.Lock()
		defer mu.Unlock()
		for name := range found {
			hit(name, file)
		}
	})
}

// place gives each mention of a file its real path.
func (c *code) place(mentions []*mention) {
	var written []string
	for _, m := range mentions {
		if isFile(m) && !slices.Contains(written, m.Path) {
			written = append(written, m.Path)
			if c.tree.Has(m.Path) {
				c.near = append(c.near, m.Path)
			}
		}
	}
	for _, m := range mentions {
		if !isFile(m) {
			continue
		}
		m.file = m.Path
		// A short name means the longer path that the plan gives elsewhere.
		longer := slices.DeleteFunc(slices.Clone(written), func(p string) bool { return !strings.HasSuffix(p, "/"+m.Path) })
		if len(longer) > 0 && !c.tree.Has(m.Path) {
			m.file = slices.MaxFunc(longer, func(a, b string) int { return len(a) - len(b) })
		}
		var real []string
		if real, m.found = c.locate(m.file); len(real) == 1 && (m.claim != creates || real[0] == m.file) {
			m.file = real[0]
		}
		if ground.IsSource(m.file) && c.tree.IsFolder(path.Dir(m.file)) {
			c.folders[path.Dir(m.file)] = true
		}
	}
}

// locate returns the paths that written may stand for, and whether anything is
// there, which includes ignored and secret files and names too common to settle.
func (c *code) locate(written string) (real []string, found bool) {
	for _, p := range []string{written, path.Join(c.beside, written)} {
		if c.tree.Has(p) || c.view.Repo().Exists(p) {
			return []string{p}, true
		}
	}
	if real = c.tree.Resolve(written, c.near); real != nil {
		return real, true
	}
	return nil, slices.ContainsFunc(c.tree.Named(path.Base(written)), func(p string) bool { return strings.HasSuffix(p, "/"+written) })
}

// read returns a file's text, and "" for one that cannot be read: no rule finds fault with that.
func (c *code) read(file string) string {
	text, _ := c.view.Read(file)
	return text
}
