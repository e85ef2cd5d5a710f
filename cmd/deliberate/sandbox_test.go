package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"deliberate/internal/sandbox/sandboxtest"
)

// TestSandboxed runs the scripts that need a working sandbox.
func TestSandboxed(t *testing.T) {
	sandboxtest.Need(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/advise/sandboxed", Setup: setUp, RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"fixture": command(1, fixture), "provider": command(0, provider), "requests": command(0, requests),
		},
	})
}
