package repo

import (
	"path"
	"strings"
)

// RecordGlobs match the records that [IsRecord] knows, for a seat that must not read them.
var RecordGlobs = []string{"**/deliberations/*-{deliberation,hardening}*.md", "**/adversarial-reviews/*-validation*.md", "docs/plans/*-adr*.md"}

// IsRecord reports whether name is a file that a run writes: a record, or a
// revision saved beside the artifact. Such files repeat a plan's words, so a
// search that counted them would find whatever the plan had made up.
func IsRecord(name, artifact string) bool {
	dir, base := path.Split(name)
	switch {
	case name == artifact:
		return false
	case strings.Contains(base, ".revised."):
		beside, _ := path.Split(artifact)
		return artifact != "" && dir == beside
	}
	return strings.HasSuffix(base, ".md") && Matches(RecordGlobs, name)
}

// IsRecord is [IsRecord] with any of the mounts as the artifact. A mount is
// never a record itself.
func (r *Repo) IsRecord(name string) bool {
	if _, mounted := r.mounts[name]; mounted {
		return false
	}
	for _, m := range r.mounts {
		if !m.Outside && IsRecord(name, m.Path) {
			return true
		}
	}
	return IsRecord(name, "")
}
