package convene

import (
	"strings"
	"testing"

	"deliberate/internal/repo"
)

func TestPlainWordsLeadToFilesTheRarestFirst(t *testing.T) {
	for size, want := range map[int64]string{
		1:           "jobs/a.go jobs/retry.go web/page.go",
		dossierSize: "jobs/retry.go jobs/a.go",
	} {
		files := []repo.File{{Path: "jobs/a.go", Size: size}, {Path: "jobs/retry.go"}, {Path: "web/page.go", Size: 1}}
		if got := strings.Join(leads(files, "Are the retries of jobs safe?"), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
