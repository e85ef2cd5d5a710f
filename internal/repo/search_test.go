package repo_test

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"deliberate/internal/repo"
	"deliberate/internal/repo/repotest"
)

func TestSearchAgreesWithAPlainScanOfEveryLine(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(from string, most int) (s string) {
		parts := strings.Split(from, ",")
		for range 1 + rng.IntN(most) {
			s += parts[rng.IntN(len(parts))]
		}
		return s
	}
	files := tree{"wide": "\xff\xfea\x00k\x00", "ansi": "ab\xe9k"}
	for i := range 70 {
		files[fmt.Sprintf("d%d/f%d", i%3, i)] = pick("a,b,ab,A,k,K,\u212a,s,\u017f,é,É, ,(,\n,\r\n", 40)
	}
	v := repotest.New(t, files).View(repo.Territory{})
	lines := map[string][]string{}
	for name := range files {
		text, err := v.Read(name)
		must(t, err)
		lines[name] = repo.Lines(text)
	}
	for range 600 {
		q := repo.Query{Pattern: pick(`a,b,K,s,é,\(,|,.,^,$,\b,\n,a*,(ab)+,(ak|sb),(ba)?,[ab],(?i:ab),k{2},s{0},\B,\s,\w+,[^a],\r,(?s:.),(a.{9}b)`, 4), IgnoreCase: rng.IntN(2) == 0, Limit: 1 + rng.IntN(200)}
		re := regexp.MustCompile(map[bool]string{true: "(?i)"}[q.IgnoreCase] + q.Pattern)
		var want []repo.Match
		for _, f := range v.Files() {
			for i, line := range lines[f.Path] {
				if re.MatchString(line) {
					want = append(want, repo.Match{Path: f.Path, Line: i + 1, Text: line})
				}
			}
		}
		got, more, err := v.Search(t.Context(), q)
		if err != nil || more != (len(want) > q.Limit) || !slices.Equal(got, want[:min(len(want), q.Limit)]) {
			t.Fatalf("%+v: got %v, %v, %v; want %v", q, got, more, err, want)
		}
	}
}

func TestSearchKeepsToItsScopeAndSkipsWhatIsWithheldOrOurOwn(t *testing.T) {
	files := tree{".gitignore": "*.log", "bin": "word\x00"}
	for name := range strings.FieldsSeq(`.env a.log a/x.go a/y.md a.b/z.go app/[id]/p.ts web/w.go docs/plan.revised.md
		other/x.revised.md deliberations/p-deliberation-2.md docs/adversarial-reviews/p-validation.md`) {
		files[name] = "word"
	}
	v := repotest.New(t, files, repo.Mount{Path: "docs/plan.md", Text: "word"}).View(repo.Territory{Others: []string{"web"}})
	for scope, want := range map[string]string{
		"":  "a.b/z.go a/x.go a/y.md app/[id]/p.ts docs/plan.md other/x.revised.md",
		"a": "a/x.go a/y.md", "*.go": "a.b/z.go a/x.go", "a/*.md": "a/y.md", "app/[id]/": "app/[id]/p.ts",
		"docs/plan.revised.md": "docs/plan.revised.md",
	} {
		matches, _, err := v.Search(t.Context(), repo.Query{Pattern: "word", Scope: scope})
		must(t, err)
		var got []repo.File
		for _, m := range matches {
			got = append(got, repo.File{Path: m.Path})
		}
		wantFiles(t, got, want)
	}
	for scope, want := range map[string]error{"web": repo.ErrForeign, "nowhere": repo.ErrNotFound, "*.rs": repo.ErrNotFound, ".env": repo.ErrSecret} {
		if _, _, err := v.Search(t.Context(), repo.Query{Pattern: "word", Scope: scope}); !errors.Is(err, want) {
			t.Errorf("scope %s: got %v, want %v", scope, err, want)
		}
	}
}

func TestEachVisitsKeptTextFilesUntilCancelled(t *testing.T) {
	v := repotest.New(t, tree{"a": "1", "b": "22", "bin": "\x00", "skip": "4444"}).View(repo.Territory{})
	var size atomic.Int64
	visit := func(_, text string) { size.Add(int64(len(text))) }
	must(t, v.Each(t.Context(), func(f repo.File) bool { return f.Path != "skip" }, visit))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := v.Each(ctx, nil, visit); !errors.Is(err, context.Canceled) || size.Load() != 3 {
		t.Errorf("got %v after %d bytes, want cancellation after 3", err, size.Load())
	}
}

func BenchmarkSearchGOROOT(b *testing.B) {
	v := repotest.Open(b, build.Default.GOROOT).View(repo.Territory{})
	for _, pattern := range []string{`ErrDeadlineExceeded`, `(?i)deadline`, `TODO|FIXME|XXX`, `func \(\w+ \*Server\) \w+`, `[A-Z]{3}[0-9]{4}`, `\w\s+$`, `\b\w+\(\d{6}\)`} {
		b.Run(pattern, func(b *testing.B) {
			for b.Loop() {
				matches, _, err := v.Search(b.Context(), repo.Query{Pattern: pattern})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(matches)), "matches")
			}
		})
	}
}
