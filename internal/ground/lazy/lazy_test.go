package lazy_test

import (
	"testing"

	"deliberate/internal/ground/lazy"
)

func TestABadPatternFailsAnyTestThatLinksIt(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("New took a bad pattern")
		}
	}()
	lazy.New("(")
}
