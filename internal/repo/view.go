package repo

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// The reasons for which a path is refused. They are worded for a seat, and
// come wrapped as "path: reason".
var (
	ErrAbsolute   = errors.New("an absolute path is refused; give it relative to the repository's root")
	ErrEscapes    = errors.New("a path with .. is refused; give it from the repository's root")
	ErrSecret     = errors.New("files by that name may hold secrets, and are withheld")
	ErrForeign    = errors.New("it is in another seat's territory; ask that seat")
	ErrLink       = errors.New("it is, or lies behind, a symbolic link; links are not followed")
	ErrNotRegular = errors.New("it is not a regular file")
	ErrIgnored    = errors.New("it is git-ignored, empty of readable files, or newer than this run")
	ErrFolder     = errors.New("it is a folder; name a file in it")
	ErrBinary     = errors.New("it is a binary file")
	ErrTooLarge   = fmt.Errorf("it is larger than the limit of %d MiB", MaxFileSize>>20)
	ErrNotFound   = errors.New("no such file or folder")
)

// A View is the repository as the seat with one territory sees it.
type View struct {
	repo      *Repo
	territory Territory
	files     []File
}

// View returns the part of r that t allows.
func (r *Repo) View(t Territory) *View {
	v := &View{r, t, r.files}
	if len(t.Others) > 0 {
		v.files = filter(r.files, func(f File) bool { return t.Allows(f.Path) })
	}
	return v
}

// Repo returns the whole of which v is a part.
func (v *View) Repo() *Repo { return v.repo }

// Files returns the files in view, sorted by path. Callers share the slice and
// must not change it.
func (v *View) Files() []File { return v.files }

// Has reports whether the file at a clean path is in view.
func (v *View) Has(path string) bool {
	_, ok := position(v.files, path)
	return ok
}

// Read returns a file's text, with its line ends as they are and the bodies of
// private keys blanked.
func (v *View) Read(path string) (string, error) {
	name, err := Clean(path)
	if v.Has(path) { // a name may really hold a backslash
		name, err = path, nil
	}
	if err != nil {
		return "", err
	}
	if !v.Has(name) {
		return "", v.refusal(name)
	}
	text, err := v.repo.read(name)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

// In returns the files in view that a scope covers, or the reason why there
// are none. A scope is a file, a folder or a glob; "" is the root, and a glob
// with no slash applies at any depth.
func (v *View) In(scope string) ([]File, error) {
	name, err := Clean(scope)
	if err != nil {
		return nil, err
	}
	if files := covered(v.files, name); len(files) > 0 {
		return files, nil
	}
	switch {
	case len(covered(v.repo.files, name)) > 0:
		return nil, fmt.Errorf("%s: %w", name, ErrForeign)
	case !ValidGlob(name):
		return nil, fmt.Errorf("%s: %w, and it is not a valid glob", name, ErrNotFound)
	case strings.ContainsAny(name, "*?{"):
		return nil, fmt.Errorf("%s: %w matches", name, ErrNotFound)
	}
	return nil, v.refusal(name)
}

// covered tries scope as a name first, for paths such as app/[id]/page.tsx.
func covered(files []File, scope string) []File {
	if i, ok := position(files, scope); ok {
		return files[i : i+1 : i+1]
	}
	if inside := under(files, scope); len(inside) > 0 || !strings.ContainsAny(scope, globMarks) {
		return inside
	}
	if !strings.Contains(scope, "/") {
		scope = "**/" + scope
	}
	globs := []string{scope}
	return filter(files, func(f File) bool { return Matches(globs, f.Path) })
}

func filter(files []File, keep func(File) bool) []File {
	var kept []File
	for _, f := range files {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return slices.Clip(kept)
}

var absolute = regexp.MustCompile(`^(/|~/|[A-Za-z]:/)`)

// Clean returns a path as this package spells it, with "." for the root. It
// accepts backslashes and a leading "./", and refuses what could leave the root.
func Clean(name string) (string, error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	switch {
	case absolute.MatchString(slashed):
		return "", fmt.Errorf("%s: %w", name, ErrAbsolute)
	case slices.Contains(strings.Split(slashed, "/"), ".."):
		return "", fmt.Errorf("%s: %w", name, ErrEscapes)
	}
	return path.Clean(slashed), nil
}

// refusal says why name is not a file in view. It looks at the disk last, so
// that it tells nothing about secret files or other territories.
func (v *View) refusal(name string) error {
	reason := ErrIgnored
	switch info, err := v.repo.lstat(name); {
	case len(under(v.files, name)) > 0:
		reason = ErrFolder
	case isSecret(name):
		reason = ErrSecret
	case !v.territory.Allows(name) || len(under(v.repo.files, name)) > 0:
		reason = ErrForeign
	case v.repo.throughLink(name):
		reason = ErrLink
	case err != nil:
		reason = ErrNotFound
		if near := v.Nearest(name); near != "" {
			reason = fmt.Errorf("%w; the nearest is %s", reason, near)
		}
	case !info.IsDir() && !info.Mode().IsRegular():
		reason = ErrNotRegular
	}
	return fmt.Errorf("%s: %w", name, reason)
}

// Nearest returns the file or folder in view whose path is most like name, or
// "" if none is like it. The last element counts most: files move more often
// than they are renamed.
func (v *View) Nearest(name string) string {
	const baseWeight = 100
	name = strings.ToLower(name)
	base := path.Base(name)
	reach := 1 + len(base)/3
	best, least := "", (reach+1)*baseWeight
	previous := ""
	for _, f := range v.files {
		// Each folder is tried once, with the first file that lies in it.
		for p := f.Path; p != "." && !strings.HasPrefix(previous, p+"/"); p = path.Dir(p) {
			lower := strings.ToLower(p)
			other := path.Base(lower)
			if max(len(other)-len(base), len(base)-len(other)) > reach {
				continue
			}
			cost := baseWeight * levenshtein.ComputeDistance(base, other)
			if cost >= least {
				continue
			}
			if cost += min(levenshtein.ComputeDistance(name, lower), baseWeight-1); cost < least {
				best, least = p, cost
			}
		}
		previous = f.Path
	}
	return best
}
