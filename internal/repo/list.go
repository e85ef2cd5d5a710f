package repo

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// list returns the regular files under dir that are neither ignored nor secret.
func (r *Repo) list(dir string) ([]File, error) {
	names, err := gitList(r.onDisk(dir), "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	// Git succeeds, and lists nothing, in a folder that an outer repository ignores.
	if err != nil || len(names) == 0 && !r.Exists(path.Join(dir, ".git")) {
		return r.walk(dir, nil)
	}
	var files []File
	direct := map[string]bool{}
	for _, name := range names {
		name = path.Join(dir, name)
		if name == dir || !listable(name) || !filepath.IsLocal(name) {
			continue
		}
		parent := path.Dir(name)
		if _, known := direct[parent]; !known {
			direct[parent] = !r.throughLink(parent)
		}
		info, err := os.Lstat(r.onDisk(name))
		switch {
		case err != nil || !direct[parent]: // tracked, but gone from the work tree
		case info.Mode().IsRegular():
			files = append(files, File{name, info.Size()})
		case info.IsDir() && r.Exists(path.Join(name, ".git")): // a submodule or a nested repository
			inner, err := r.list(name)
			if err != nil {
				return nil, err
			}
			files = append(files, inner...)
		}
	}
	return files, nil
}

// Tracked reports whether git tracks any file in dir.
func Tracked(dir string) bool {
	names, err := gitList(dir, "ls-files", "-z", "--cached")
	return err == nil && len(names) > 0
}

// walk lists dir without git, under the ignore rules of the folders above it.
func (r *Repo) walk(dir string, rules []gitignore.Pattern) ([]File, error) {
	entries, err := os.ReadDir(r.onDisk(dir))
	if dir != "." && (errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist)) {
		return nil, nil // git passes over these too
	}
	if err != nil {
		return nil, err
	}
	rules = slices.Concat(rules, r.ignoreRules(dir, ".git/info/exclude"), r.ignoreRules(dir, ".gitignore"))
	ignored := gitignore.NewMatcher(rules)
	var files []File
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case ignored.Match(strings.Split(name, "/"), entry.IsDir()):
		case entry.IsDir() && !secretFolders[strings.ToLower(entry.Name())]:
			inner, err := r.walk(name, rules)
			if err != nil {
				return nil, err
			}
			files = append(files, inner...)
		case entry.Type().IsRegular() && listable(name):
			if info, err := entry.Info(); err == nil {
				files = append(files, File{name, info.Size()})
			}
		}
	}
	return files, nil
}

// ignoreRules returns the patterns in one of dir's ignore files, if it has it.
func (r *Repo) ignoreRules(dir, file string) []gitignore.Pattern {
	name := path.Join(dir, file)
	if _, err := os.Lstat(r.onDisk(name)); err != nil {
		return nil
	}
	text, _ := r.read(name) // like git, go on without a file that cannot be read
	var domain []string
	if dir != "." {
		domain = strings.Split(dir, "/")
	}
	var rules []gitignore.Pattern
	for _, line := range Lines(text) {
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			rules = append(rules, gitignore.ParsePattern(line, domain))
		}
	}
	return rules
}

// listable rules out secret files, and names that could forge a line of output.
func listable(name string) bool {
	return !isSecret(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

// throughLink reports whether name, or a folder on the way to it, is a link.
func (r *Repo) throughLink(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if info, err := os.Lstat(r.onDisk(name)); r.root != nil && err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

func (r *Repo) onDisk(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) }
