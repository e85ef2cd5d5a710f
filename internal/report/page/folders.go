package page

import (
	"cmp"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"deliberate/internal/journal"
)

// textNode matches text between tags, in a page whose own text is all escaped.
// Only constants and numbers go into attributes.
var textNode = regexp.MustCompile(`>[^<>]+<`)

// withoutFolders takes out of a page where the run's files lay. Paths in the
// project or the code become relative, and other folders of the run become "…".
func withoutFolders(page string, log *journal.Log) string {
	type folder struct{ path, as string }
	start := log.Start
	folders := []folder{{start.Project, "."}, {log.Project(), "."}, {log.Abs(start.Repo), "."}}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, folder{home, "~"})
	}
	for _, file := range append([]string{start.Artifact.File, start.Record}, log.Status().Files...) {
		folders = append(folders, folder{filepath.Dir(file), "…"})
	}
	folders = slices.DeleteFunc(folders, func(f folder) bool { return !filepath.IsAbs(f.path) || f.path == filepath.Dir(f.path) })
	slices.SortStableFunc(folders, func(a, b folder) int { return cmp.Compare(len(b.path), len(a.path)) })

	for _, f := range folders {
		// A whole path only: /app is no part of src/app or /apple.
		path := regexp.MustCompile(`(^|[^\pL\pN_.~…-])` + regexp.QuoteMeta(f.path) + `($|[^\pL\pN_-])`)
		page = textNode.ReplaceAllStringFunc(page, func(node string) string {
			text := html.UnescapeString(node[1 : len(node)-1])
			if !strings.Contains(text, f.path) {
				return node
			}
			for range 2 { // neighbours may share the one character between them
				text = path.ReplaceAllString(text, "${1}"+f.as+"${2}")
			}
			return ">" + html.EscapeString(text) + "<"
		})
	}
	return page
}
