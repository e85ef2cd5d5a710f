package price

import (
	"regexp"
	"testing"

	"deliberate/internal/seat"
)

func TestEachCountHasItsOwnPriceOrThatOfInput(t *testing.T) {
	used := seat.Usage{Input: 1e6, CacheRead: 10e6, CacheWrite: 100e6, Output: 1000e6}
	for p, want := range map[Price]float64{{2, 1, 3, 4}: 4312, {Input: 2, Output: 4}: 4222, {}: 0} {
		if got := p.Cost(used); got != want {
			t.Errorf("%+v: got %v, want %v", p, got, want)
		}
	}
}

func TestOnlyDatedSnapshotsResolve(t *testing.T) {
	table := Table{"a/m-5": {Input: 1}, "a/m-5-20260101": {Input: 2}}
	for model, want := range map[string]float64{
		"a/m-5": 1, "a/m-5-20251001": 1, "a/m-5-2025-10-01": 1, "a/m-5-20260101": 2,
		"a/m-5-5": 0, "a/m-5-pro": 0, "a/m-5-pro-2025-10-01": 0, "a/m-5-2025": 0, "a/m": 0, "b/m-5": 0, "m-5": 0,
	} {
		if got, ok := table.Of(model); got.Input != want || ok != (want > 0) {
			t.Errorf("%s: got %v, %t; want %v", model, got.Input, ok, want)
		}
	}
}

func TestListedPricesAreInOrder(t *testing.T) {
	name := regexp.MustCompile(`^(anthropic|openai|gemini)/[a-z0-9.-]+$`)
	for model, p := range List() {
		ordered := p.CacheRead < p.Input && p.Input < p.Output && (p.CacheWrite == 0 || p.CacheWrite > p.Input)
		if !name.MatchString(model) || !ordered {
			t.Errorf("%s: %+v", model, p)
		}
	}
}

func TestListIsAFreshCopy(t *testing.T) {
	clear(List())
	if len(List()) == 0 {
		t.Error("clearing one list emptied the next")
	}
}
