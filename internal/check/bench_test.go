package check_test

import (
	"go/build"
	"testing"

	"deliberate/internal/check"
	"deliberate/internal/repo"
)

// BenchmarkGoDistribution lists the tree and checks a plan with names that are
// missing, which is the worst case: only they make it search the tree. A Go
// name is sought in Go files, and one in snake case in every file.
func BenchmarkGoDistribution(b *testing.B) {
	for _, name := range []string{"countOpenConns", "max_open_conn_limit"} {
		plan := repo.Mount{Path: "plan.md", Outside: true, Text: "1. In `src/net/http/server.go`, use the existing `" + name + "` and `DrainIdleConns`.\n"}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r, err := repo.Open(build.Default.GOROOT, plan)
				if err != nil {
					b.Fatal(err)
				}
				report, err := check.Plan(b.Context(), r, plan.Path, "")
				if r.Close(); err != nil || report.Errors() != 2 {
					b.Fatal(report, err)
				}
			}
		})
	}
}
