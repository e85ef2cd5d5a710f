// Package simulation plays whole runs on the real engine and journal, with seats,
// faults, users and crashes drawn from a seed, and holds each to five invariants.
//
//	go test ./internal/engine/simulation -seeds 100000 -timeout 0 -v
//	go test ./internal/engine/simulation -first 4711 -seeds 1
package simulation

import (
	"flag"
	"maps"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

const usualSeeds = 300

var (
	first = flag.Int("first", 0, "the first seed")
	seeds = flag.Int("seeds", usualSeeds, "how many seeds to play")
	limit = flag.Duration("for", 0, "start no seed after this long")
)

// isolate keeps the user's personas out, and git, which would take most of the time.
func isolate(t *testing.T) {
	t.Setenv("PATH", "")
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestEveryRunKeepsTheInvariants(t *testing.T) {
	isolate(t)
	counts, began := map[string]int{}, time.Now()
	for seed := *first; seed < *first+*seeds && (*limit == 0 || time.Since(began) < *limit); seed++ {
		counts["seeds"]++
		synctest.Test(t, func(t *testing.T) {
			defer func() {
				if t.Failed() {
					t.Logf("repeat it with -first %d -seeds 1", seed)
				}
			}()
			w := newWorld(t, seed, counts)
			for _, command := range stories[seed%len(stories)] {
				w.play(command)
			}
		})
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%7d %s", counts[name], name)
	}
	for _, name := range outcomes {
		if counts["seeds"] >= usualSeeds && counts[name] == 0 {
			t.Errorf("no run came to %q", name)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}
