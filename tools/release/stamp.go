package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// A stamp is all that a package says of where it came from.
type stamp struct {
	version string
	time    time.Time // of the commit, and so of every packed file
}

// readStamp names a checkout as go install does: by its tag, or else by a
// pseudo-version, with +dirty if it has uncommitted changes.
func readStamp(dir string) (s stamp, err error) {
	git := func(args ...string) (out string) {
		if err == nil {
			out, err = command(dir, nil, "git", args...)
		}
		return out
	}
	head := git("log", "-1", "--no-show-signature", "--format=%ct %H")
	here, earlier := git("tag", "--points-at", "HEAD"), git("tag", "--merged", "HEAD")
	changes := git("status", "--porcelain")
	if err != nil {
		return s, err
	}
	var seconds int64
	var hash string
	if _, err := fmt.Sscanf(head, "%d %12s", &seconds, &hash); err != nil {
		return s, fmt.Errorf("read the commit %q: %w", head, err)
	}
	s = stamp{highest(here), time.Unix(seconds, 0).UTC()}
	if s.version == "" {
		s.version = module.PseudoVersion("", highest(earlier), s.time, hash)
	}
	if changes != "" {
		s.version += "+dirty"
	}
	return s, nil
}

// highest returns the highest of the tags that are whole versions, if any is.
func highest(tags string) string {
	versions := slices.DeleteFunc(strings.Fields(tags), func(tag string) bool { return semver.Canonical(tag) != tag })
	if len(versions) == 0 {
		return ""
	}
	return slices.MaxFunc(versions, semver.Compare)
}
