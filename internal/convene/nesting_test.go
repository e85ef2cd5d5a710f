package convene

import (
	"strings"
	"testing"
)

func TestNestingIsRefusedJustPastItsLimit(t *testing.T) {
	for unit, limit := range map[string]int{
		">": maxBlockDepth, "> ": maxBlockDepth, "- ": maxBlockDepth, "1. ": maxBlockDepth,
		"[": maxBracketDepth, "[a](": maxBracketDepth, "[\n": maxBracketDepth,
	} {
		deepest := strings.Repeat(unit, limit) + "x\n\n"
		if err := checkNesting(deepest + deepest); err != nil {
			t.Errorf("%q: %v", unit, err)
		}
		if checkNesting(unit+deepest) == nil {
			t.Errorf("%q is not refused", unit)
		}
	}
}
