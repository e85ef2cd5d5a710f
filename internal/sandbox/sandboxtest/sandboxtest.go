// Package sandboxtest serves the tests that need a sandbox.
package sandboxtest

import (
	"os"
	"testing"

	"deliberate/internal/sandbox"
)

// Need skips the test on a machine with no sandbox, and in CI fails it.
func Need(t testing.TB) {
	t.Helper()
	if err := sandbox.Check(t.Context()); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}
