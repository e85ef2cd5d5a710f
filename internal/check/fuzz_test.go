package check

import (
	"strings"
	"testing"

	"deliberate/internal/repo"
	"deliberate/internal/repo/repotest"
)

func FuzzEveryFindingIsOnALineOfThePlan(f *testing.F) {
	const spec = "# Spec\n\n## Acceptance Criteria\n\n- AC1: Jobs are retried.\n- FR-002: Failures are logged.\n"
	f.Add("# Plan\n\n## Group 1 (parallel)\n\n### Task 1.A: Retry\n\nFiles: `jobs/queue.go:40`, `jobs/new.go` (new)\nCall `Queue.Dispatch()`. Covers AC1.\nDepends on: Task 1.B\n\n### Task 1.B\n\n- Modify: `jobs/queue.go`\n- Verify: `make ship`\n", spec)
	f.Add("---\ntodos:\n  - id: a\n    content: Edit jobs/gone.go\n    dependencies: [b]\n---\n- [ ] T1 [P] Run it (after T2)\n\n```sh\ncd jobs && npm run lint\ngo test ./gone/...\n```\n\n| Task | Files |\n|-|-|\n| 2 | `(*Queue).Schedule` |\n", spec)
	code := repotest.New(f, map[string]string{
		"jobs/queue.go": "package jobs\n\ntype Queue struct{}\n\nfunc (q *Queue) Schedule() {}\n",
		"Makefile":      "release:\n\t./ship\n", "package.json": `{"scripts":{"test":"x"}}`,
	}, repo.Mount{Path: "plan.md"}, repo.Mount{Path: "spec.md"})
	f.Fuzz(func(t *testing.T, plan, spec string) {
		report, err := Plan(t.Context(), code.WithText("plan.md", plan).WithText("spec.md", spec), "plan.md", "spec.md")
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range report.Findings {
			if f.Line < 1 || f.Line > 1+strings.Count(plan, "\n")+strings.Count(plan, "\r") || f.Message == "" {
				t.Errorf("got %+v", f)
			}
		}
	})
}
