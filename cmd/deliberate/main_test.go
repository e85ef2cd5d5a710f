package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(withoutAgents{m}, map[string]func(){"deliberate": main}) }

// TestScripts runs each testdata/AREA/NAME.txtar against the real program. A
// script has testscript's commands and these, each documented at its function.
func TestScripts(t *testing.T) {
	commands := map[string]func(*testscript.TestScript, bool, []string){
		"fixture":  command(1, fixture),
		"exits":    command(2, exits),
		"field":    command(2, field),
		"capture":  command(2, capture),
		"provider": command(0, provider),
		"requests": command(0, requests),
		"encode":   command(2, encode),
		"expand":   command(2, expand),
		"pad":      command(2, pad),
		"chop":     command(2, chop),
		"smaller":  command(2, smaller),
		"mode":     command(2, mode),
	}
	areas, err := os.ReadDir("testdata")
	must(t, err)
	for _, area := range areas {
		if dir := filepath.Join("testdata", area.Name()); dir != fixtures {
			t.Run(area.Name(), func(t *testing.T) {
				t.Parallel()
				testscript.Run(t, testscript.Params{Dir: dir, Cmds: commands, Setup: setUp, RequireExplicitExec: true})
			})
		}
	}
}

// setUp adds to testscript's clean environment a scratch home and a loopback
// provider, so that no script can reach a real one.
func setUp(env *testscript.Env) error {
	p := newPlayer()
	env.Defer(p.server.Close)
	env.Values[playerKey{}] = p
	env.Vars = append(env.Vars, p.environment(filepath.Join(env.WorkDir, "home"))...)
	return nil
}

// command adapts a function that needs at least n arguments, and has no negation.
func command(n int, do func(*testscript.TestScript, []string) error) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < n {
			ts.Check(fmt.Errorf("this command takes at least %d arguments, and cannot be negated", n))
		}
		ts.Check(do(ts, args))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
