package evidence

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestInFindsDistinctCitationsAtAnyDepthInOrder(t *testing.T) {
	for answer, want := range map[string][]Citation{
		`{"z":[{"evidence":[{"at":"b"},{"at":"a"}]}],"n":1e999,"a":{"b":{"evidence":[{"at":"b"},{"at":"c"}]}}}`: {{At: "b"}, {At: "a"}, {At: "c"}},
		`[{"evidence":"prose"},{"evidence":["prose"]},{"EVIDENCE":[{"At":"a","abſent":"x"}]}]`:                  {{At: "a", Absent: "x"}},
		`{"evidence":[{"at":"a"}]`: nil,
	} {
		if got := In([]byte(answer)); !slices.Equal(got, want) {
			t.Errorf("In(%s) = %v, want %v", answer, got, want)
		}
	}
}

func TestInSeesWhatEncodingJSONDecodesFromRepeatedKeys(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	some := func(open, end string, item func() string) string {
		items := make([]string, rng.IntN(4))
		for i := range items {
			items[i] = item()
		}
		return open + strings.Join(items, ",") + end
	}
	list := func(item func() string) string {
		if rng.IntN(8) == 0 {
			return "null"
		}
		return some("[", "]", item)
	}
	citation := func() string {
		return some("{", "}", func() string { return pick(`"at":`, `"AT":`, `"quote":`) + pick(`"a"`, `"b"`, `"c"`, "null") })
	}
	fact := func() string {
		return pick("null", some("{", "}", func() string { return pick(`"evidence":`, `"Evidence":`) + list(citation) }))
	}
	for range 3000 {
		answer := some("{", "}", func() string { return pick(`"facts":`, `"FACTſ":`) + list(fact) })
		var decoded struct {
			Facts []struct{ Evidence []Citation }
		}
		if err := json.Unmarshal([]byte(answer), &decoded); err != nil {
			t.Fatal(err)
		}
		var want []Citation
		for _, f := range decoded.Facts {
			for _, c := range f.Evidence {
				if !slices.Contains(want, c) {
					want = append(want, c)
				}
			}
		}
		if got := In([]byte(answer)); !slices.Equal(got, want) {
			t.Fatalf("In(%s) = %v, want %v", answer, got, want)
		}
	}
}
