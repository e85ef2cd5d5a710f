package repo

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"deliberate/internal/doc"
)

// MaxDiff is the most of a diff that is shown, in bytes. The files that do not
// fit are named in its Unshown.
const MaxDiff = 400_000

// maxLog is how many commits' subjects a diff lists.
const maxLog = 50

// A Diff is what changed between two commits.
type Diff struct {
	Range string `json:"range"` // as it was given
	Base  string `json:"base"`
	Head  string `json:"head"`
	Log   string `json:"log,omitempty"` // the commits' subjects, the newest first
	Text  string `json:"text"`
	// Unshown names the changed files that Text leaves out, each with the reason.
	Unshown []string `json:"unshown,omitempty"`
	Hunks   []Span   `json:"-"` // the lines of Head that Text shows
}

// Compare returns the changes under root in a range of commits. As in git, A..B
// runs from A, and A...B from where B left A; a missing end is HEAD, and A alone
// is A...HEAD. Records, and the files in skip, are left out.
//
// The diff is made here, from what a [View] reads, and not by git: no diff
// driver runs, and what is withheld from seats is withheld from it.
func Compare(root, revisions string, skip ...string) (*Diff, error) {
	d := &Diff{Range: revisions}
	if err := d.resolve(root); err != nil {
		return nil, err
	}
	var sides [2]reader
	for i, commit := range []string{d.Base, d.Head} {
		r, err := OpenAt(root, commit)
		if err != nil {
			return nil, err
		}
		sides[i].repo = r
	}
	base, head := &sides[0], &sides[1]
	defer base.close()
	defer head.close()
	all := maps.Clone(base.repo.objects)
	maps.Copy(all, head.repo.objects)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if base.repo.objects[name] == head.repo.objects[name] || IsRecord(name, "") || slices.Contains(skip, name) {
			continue
		}
		if err := d.add(name, base, head); err != nil {
			d.Unshown = append(d.Unshown, fmt.Sprintf("%q (%v)", name, err))
		}
	}
	return d, nil
}

func (d *Diff) resolve(root string) (err error) {
	from, to, direct := strings.Cut(d.Range, "..")
	to, forked := strings.CutPrefix(to, ".")
	commit := func(name string) (string, error) {
		name = cmp.Or(name, "HEAD")
		id, err := git(root, "rev-parse", "--verify", "--end-of-options", name+"^{commit}")
		if err != nil || strings.HasPrefix(id, "^") {
			return "", fmt.Errorf("%s is no commit: %w", name, cmp.Or(err, errors.New("it is an exclusion")))
		}
		return id, nil
	}
	if d.Base, err = commit(from); err != nil {
		return err
	}
	if d.Head, err = commit(to); err != nil {
		return err
	}
	if forked || !direct {
		if d.Base, err = git(root, "merge-base", d.Base, d.Head); err != nil {
			return fmt.Errorf("its ends have no commit in common: %w", err)
		}
	}
	d.Log, err = git(root, "rev-list", "--no-commit-header", "--format=%s", "--max-count="+strconv.Itoa(maxLog), d.Base+".."+d.Head, "--")
	return err
}

// Includes reports whether commit is one of those that the diff is made of.
func (d *Diff) Includes(root, commit string) bool {
	commits, err := git(root, "rev-list", d.Base+".."+d.Head, "--")
	return err == nil && slices.Contains(strings.Fields(commits), commit)
}

var hunkHeader = regexp.MustCompile(`(?m)^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// add appends one file's changes, or says why they cannot be shown.
func (d *Diff) add(name string, base, head *reader) error {
	if !listable(name) {
		return errors.New("withheld, as it may hold secrets")
	}
	var texts [2]string
	for i, side := range []*reader{base, head} {
		o, ok := side.repo.objects[name]
		if !ok {
			continue
		}
		if !o.regular() {
			return errors.New("a link or a submodule")
		}
		var err error
		if texts[i], err = side.text(name, nil); err != nil {
			return err
		}
	}
	text := doc.Diff(name, texts[0], texts[1])
	switch was, is := base.repo.objects[name].mode, head.repo.objects[name].mode; {
	case was == "":
		text = "new file " + name + "\n" + text
	case is == "":
		text = "deleted file " + name + "\n" + text
	case was != is:
		text = fmt.Sprintf("mode of %s changed from %s to %s\n%s", name, was, is, text)
	case text == "":
		return errors.New("only its line ends, its encoding or a private key changed")
	}
	// No one file, such as a lock file, may crowd out the rest.
	if len(text) > MaxDiff/4 || len(d.Text)+len(text) > MaxDiff {
		return errors.New("too long for the diff; the file can be read")
	}
	d.Text += text
	for _, m := range hunkHeader.FindAllStringSubmatch(text, -1) {
		from, _ := strconv.Atoi(m[1]) // the pattern admits only numbers
		if n, _ := strconv.Atoi(cmp.Or(m[2], "1")); n > 0 && texts[1] != "" {
			d.Hunks = append(d.Hunks, Span{name, from, from + n - 1})
		}
	}
	return nil
}
