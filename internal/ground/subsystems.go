package ground

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"deliberate/internal/ground/lazy"
)

// subsystems cuts the codebase territory into at most n, none under least
// bytes. Each has a folder with code that the plan names, and so a question of
// its own. The largest part is cut first.
func (m *Map) subsystems(code []string, n int, least int64) []share {
	parts := [][]string{code}
	for i := 0; i < len(parts) && len(parts) < n; {
		a, b := m.halve(parts[i])
		if len(b) == 0 || min(m.size(a), m.size(b)) < least {
			i++
			continue
		}
		parts = slices.Replace(parts, i, i+1, a, b)
		slices.SortStableFunc(parts, func(a, b []string) int { return int(m.size(b) - m.size(a)) })
		i = 0
	}
	if len(parts) == 1 {
		return []share{{"codebase", code}}
	}
	var shares []share
	for i, files := range parts {
		name := "codebase-" + slug(path.Base(m.anchors(files)[0]))
		if slices.ContainsFunc(shares, func(s share) bool { return s.name == name }) {
			name = fmt.Sprintf("%s-%d", name, i+1)
		}
		shares = append(shares, share{name, files})
	}
	return shares
}

// halve parts files into the subtree that comes nearest to half of their size,
// and the rest. A caller or a test goes with the named folder closest to it.
func (m *Map) halve(files []string) (a, b []string) {
	anchors := m.anchors(files)
	if len(anchors) < 2 {
		return files, nil
	}
	home := map[string]string{}
	for _, file := range files {
		closest := best(anchors, func(dir string) int { return closeness(file, []string{dir}) })
		if home[file] = closest[0]; slices.Contains(anchors, path.Dir(file)) {
			home[file] = path.Dir(file)
		}
	}
	a = files
	for _, anchor := range anchors {
		for top := anchor; top != "."; top = path.Dir(top) {
			var in, out []string
			for _, file := range files {
				if strings.HasPrefix(home[file]+"/", top+"/") {
					in = append(in, file)
				} else {
					out = append(out, file)
				}
			}
			if min(m.size(in), m.size(out)) > min(m.size(a), m.size(b)) {
				a, b = in, out
			}
		}
	}
	return a, b
}

// anchors returns the folders of those files that the plan names outright or
// by a symbol, in the files' order. Tests are no subsystem of their own.
func (m *Map) anchors(files []string) []string {
	var folders []string
	for _, file := range files {
		named := m.named[file] > 0 || slices.ContainsFunc(m.symbols, func(s symbol) bool { return s.Path == file })
		if dir := path.Dir(file); named && language(file) != "" && !isTest(file) && !slices.Contains(folders, dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}

var unfitForName = lazy.New(`[^a-z0-9]+`)

// slug turns a folder's name into part of a seat's.
func slug(folder string) string {
	if s := strings.Trim(unfitForName.ReplaceAllString(strings.ToLower(folder), "-"), "-"); s != "" {
		return s
	}
	return "main"
}
