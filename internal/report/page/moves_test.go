package page

import (
	"testing"

	"deliberate/internal/doc"
	"deliberate/internal/run"
)

func TestAnArrowNeedsAnIDThatAnotherSeatBrought(t *testing.T) {
	facts := func(ids ...string) (list []object) {
		for _, id := range ids {
			list = append(list, object{"id": id})
		}
		return list
	}
	page := render(t, logOf(t, t.TempDir(), "",
		answer("investigate/a", object{"disclosures": facts("no-window", "limit", "same-name")}),
		answer("investigate/b", object{"disclosures": facts("same-name"), "utterance": "no-window, by chance"}),
		answer("r1/a", object{"stance": "amend", "amendments": []object{{"edit": "retarget"}}}),
		answer("r1/b", object{"stance": "object", "utterance": "The limit is low, and same-name is mine."}),
		answer("r2/a", object{"stance": "accept"}, "the basis is empty"),
		answer("r2/b", object{"stance": "accept", "acceptance_basis": "E1 meets no-window."}),
		done(run.Result{Changes: []run.Change{{Edit: doc.Edit{ID: "E1"}, Seat: "a", Summary: "retarget"}}})))
	holds(t, page, `In round 2, <b>b</b> went from object to accept, drawing on E1, no-window from a\.`,
		`!class="arrow.*class="arrow`, `a, round 2</a></th><td>no vote<`, `!<b>a</b> went`)
}

func TestAStanceAnswersTheOtherSideOfItsTension(t *testing.T) {
	respond := func(stance string) object { return object{"responses": []object{{"tension": "T1", "stance": stance}}} }
	page := render(t, logOf(t, t.TempDir(), "",
		answer("r2/a", respond("hold")), answer("r2/b", respond("propose")), answer("r3/a", respond("concede"))))
	holds(t, page, `In round 3, <b>a</b> went from hold to concede, drawing on T1 from b\.`, `!class="arrow.*class="arrow`)
}
