package repo_test

import (
	"errors"
	"strings"
	"testing"

	"deliberate/internal/repo"
	"deliberate/internal/repo/repotest"
)

func wantRefusal(t *testing.T, v *repo.View, path string, want error) {
	t.Helper()
	if text, err := v.Read(path); !errors.Is(err, want) || text != "" {
		t.Errorf("Read(%q) = %.20q, %v; want %v", path, text, err, want)
	}
}

func wantText(t *testing.T, v *repo.View, path, want string) {
	t.Helper()
	if got, err := v.Read(path); err != nil || got != want {
		t.Errorf("Read(%q) = %q, %v; want %q", path, got, err, want)
	}
}

func TestEachRefusalHasItsOwnReason(t *testing.T) {
	v := repotest.New(t, tree{
		".gitignore": "*.log", "run.log": "x", ".env": "x", "api/a.go": "x", "web/b.ts": "x", "logo.png": "\x89PNG\x00",
		"huge.txt": strings.Repeat("x", repo.MaxFileSize+1),
	}).View(repo.Territory{Others: []string{"web"}})
	for path, want := range map[string]error{
		"../x": repo.ErrEscapes, `api\..\..\x`: repo.ErrEscapes, "/x": repo.ErrAbsolute, `C:\x`: repo.ErrAbsolute,
		".env": repo.ErrSecret, ".git/config": repo.ErrSecret, "run.log": repo.ErrIgnored, "api": repo.ErrFolder,
		"web/b.ts": repo.ErrForeign, "web/missing.ts": repo.ErrForeign, "logo.png": repo.ErrBinary,
		"huge.txt": repo.ErrTooLarge, "api/missing.go": repo.ErrNotFound, "a\x00b": repo.ErrNotFound,
	} {
		wantRefusal(t, v, path, want)
	}
}

func TestAMissingPathGetsTheNearestOneInView(t *testing.T) {
	v := repotest.New(t, tree{"api/scheduler/jobs.go": "", "cmd/jobs.go": "", "web/hidden.ts": ""}).View(repo.Territory{Others: []string{"web"}})
	for path, want := range map[string]string{
		"scheduler/jobs.go": "api/scheduler/jobs.go", "cmd/Job.go": "cmd/jobs.go", "schedular": "api/scheduler", "hidden.ts": "",
	} {
		_, err := v.Read(path)
		if _, got, _ := strings.Cut(err.Error(), "the nearest is "); got != want {
			t.Errorf("nearest to %s is %q, want %q", path, got, want)
		}
	}
}

func TestPathsAndEncodingsOfOtherSystemsAreRead(t *testing.T) {
	v := repotest.New(t, tree{"a/bom": "\xef\xbb\xbfé\r\n", "a/wide": "\xff\xfe\xe9\x00", "a/ansi": "\xe9"}).View(repo.Territory{})
	wantText(t, v, `a\bom`, "é\r\n")
	wantText(t, v, "./a/wide", "é")
	wantText(t, v, `.\a\ansi`, "é")
}

func TestAMountShadowsItsFileAndIsReadThoughIgnored(t *testing.T) {
	r := repotest.New(t, tree{".gitignore": "notes", "notes/plan.md": "disk", "spec.md": "on disk"},
		repo.Mount{Path: "notes/plan.md", Text: "plan"}, repo.Mount{Path: "spec.md", Text: "spec", Outside: true})
	wantFiles(t, r.Files(), ".gitignore notes/plan.md spec.md")
	wantText(t, r.View(repo.Territory{}), "notes/plan.md", "plan")
	wantText(t, r.View(repo.Territory{}), "spec.md", "spec")
}

func TestPrivateKeyBodiesAreBlankedAndLinesKeepTheirNumbers(t *testing.T) {
	const begin, end = "-----BEGIN RSA PRIVATE" + " KEY-----", "-----END RSA PRIVATE" + " KEY-----"
	row := strings.Repeat("QUJD", 16)
	code := `if has("` + begin + "\") {\n\tparse()\n}\nend := \"" + end
	for text, want := range map[string]string{
		begin + "\n" + row + "\nQQ==\n" + end + "\nafter":           begin + "\n\n\n" + end + "\nafter",
		begin + "\nQUJD\n" + end:                                    begin + "\n\n" + end,
		`"` + begin + `\n` + row + `\nQQ==\n` + end + `"`:           `"` + begin + end + `"`,
		begin + "\" +\n\"" + row + "\" +\n\"" + end:                 begin + "\n\n" + end,
		begin + "\nProc-Type: 4,ENCRYPTED\n\n" + row + "\n" + end:   begin + "\n\n\n\n" + end,
		begin + "\n" + row + "\n" + row + "\nQQ==\n\n# the rest":    begin + "\n\n\n\n\n# the rest",
		begin + "\n" + row + "\n" + end + begin + "\n" + row + "\n": begin + "\n\n" + end + begin + "\n\n",
		code: code,
	} {
		wantText(t, repotest.New(t, tree{"f": text}).View(repo.Territory{}), "f", want)
	}
}

func TestAPathIsOpenIfOwnOrNobodyElses(t *testing.T) {
	territory := repo.Territory{Own: []string{"api/auth"}, Others: []string{"./api/", "**/*.sql", "lib/*", "svc/*/", repo.Literal("app/[id]")}}
	for path, want := range map[string]bool{
		"api/auth/a.sql": true, "api/a.go": false, "apiary/a.go": true, "db/a.sql": false, "README.md": true,
		"lib/a.go": false, "lib/deep/a.go": true, "svc/a/b/c.go": false, "svc/top.go": true,
		"app/[id]/page.tsx": false, "app/i/page.tsx": true,
	} {
		if got := territory.Allows(path); got != want {
			t.Errorf("Allows(%s) = %v", path, got)
		}
	}
}

func TestAGlobMustBeWellFormedAndInsideTheRoot(t *testing.T) {
	for glob, want := range map[string]bool{"a/**/*.{go,md}": true, repo.Literal("a[{"): true, "a[": false, "": false, "/a": false, "../a": false} {
		if got := repo.ValidGlob(glob); got != want {
			t.Errorf("ValidGlob(%q) = %v", glob, got)
		}
	}
}

func TestAnExcerptIsReadyToCite(t *testing.T) {
	got := repo.Excerpt{Span: repo.Span{Path: "a.go", From: 9, To: 11}, Text: "x\r\n\n\ty"}.String()
	if want := "a.go:9-11\n9|x\n10|\n11|\ty\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
