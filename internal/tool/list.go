package tool

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"deliberate/internal/repo"
)

// find lists the files that a glob covers, or whose paths hold plain text.
func find(_ context.Context, v *repo.View, a arguments, p *page) error {
	if a.Pattern == "" {
		return errors.New("pattern is empty")
	}
	pattern, err := repo.Clean(a.Pattern)
	if err != nil {
		return err
	}
	var paths []string
	if strings.ContainsAny(pattern, "*?{") {
		if !repo.ValidGlob(pattern) {
			return fmt.Errorf("%s is not a valid glob", pattern)
		}
		files, _ := v.In(pattern) // covering nothing is an answer here, not a fault
		for _, f := range files {
			paths = append(paths, f.Path)
		}
	} else {
		part := strings.ToLower(pattern)
		for _, f := range v.Files() {
			if part == "." || strings.Contains(strings.ToLower(f.Path), part) {
				paths = append(paths, f.Path)
			}
		}
	}
	if paths == nil {
		p.note("no files match%s", withinTerritory(v))
		return nil
	}
	return p.list(paths, a.Offset)
}

// ls lists what lies directly in a folder, by whole paths that can be passed on.
func ls(_ context.Context, v *repo.View, a arguments, p *page) error {
	dir, err := repo.Clean(a.Path)
	if err != nil {
		return err
	}
	files, err := v.In(dir)
	if err != nil {
		return err
	}
	prefix := strings.TrimPrefix(dir+"/", "./")
	var entries []string
	for len(files) > 0 {
		rest, inside := strings.CutPrefix(files[0].Path, prefix)
		child, _, isFolder := strings.Cut(rest, "/")
		count := 1
		if inside && isFolder {
			folder := prefix + child + "/"
			for count < len(files) && strings.HasPrefix(files[count].Path, folder) {
				count++
			}
			entries = append(entries, fmt.Sprintf("%s (%s)", folder, english.Plural(count, "file", "")))
		} else {
			entries = append(entries, fmt.Sprintf("%s (%s)", files[0].Path, humanize.Bytes(uint64(files[0].Size))))
		}
		files = files[count:]
	}
	return p.list(entries, a.Offset)
}
