package page

import (
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/run"
)

// An edit is a change with what its reader can do about it.
type edit struct {
	run.Change
	Status  string   // unless it simply stands
	With    []string // the edits that stand or fall with it
	Actions []action
}

// An action is a command to offer.
type action struct{ Label, Command string }

// A passage is a changed block with its edits, or a run of untouched lines.
type passage struct {
	Blocks []doc.Block
	Edits  []edit
	Folded bool
}

// A revision is the artifact with its edits in place, and those that have no place in it.
type revision struct {
	Passages []passage
	Others   []edit
}

// Revision lays the changes over the artifact. Proposals that await the writer
// of a draft may overlap, and so stand apart.
func (v *view) Revision() (r revision) {
	var laid []doc.Edit
	for _, c := range v.Result.Changes {
		if c.Fate == run.Standing || c.Fate == run.Proposed && !v.Done() {
			laid = append(laid, c.Edit)
		}
	}
	chains := doc.Chains(laid)
	for _, c := range v.Result.Changes {
		r.Others = append(r.Others, v.edit(c, chains))
	}
	blocks := doc.Blocks(v.Log.Start.Artifact.Text, laid)
	changed := func(b doc.Block) bool { return len(b.Edits) > 0 }
	if !slices.ContainsFunc(blocks, changed) {
		return r
	}
	for {
		at := slices.IndexFunc(blocks, changed)
		if at < 0 {
			r.Passages = append(r.Passages, untouched(blocks, true)...)
			return r
		}
		p := passage{Blocks: blocks[at : at+1]}
		r.Others = slices.DeleteFunc(r.Others, func(e edit) bool {
			here := slices.Contains(blocks[at].Edits, e.ID)
			if here {
				p.Edits = append(p.Edits, e)
			}
			return here
		})
		r.Passages, blocks = append(append(r.Passages, untouched(blocks[:at], false)...), p), blocks[at+1:]
	}
}

// untouched folds the lines between two changes, but for the next change's
// heading and the line ahead of it.
func untouched(lines []doc.Block, last bool) (passages []passage) {
	const fewestFolded = 3
	add := func(lines []doc.Block, fold bool) {
		if len(lines) > 0 {
			passages = append(passages, passage{Blocks: lines, Folded: fold && len(lines) >= fewestFolded})
		}
	}
	if last || len(lines) == 0 {
		add(lines, true)
		return passages
	}
	middle := lines[:len(lines)-1]
	for i, line := range slices.Backward(middle) {
		if heading.MatchString(line.Before) {
			add(middle[:i], true)
			add(middle[i:i+1], false)
			middle = middle[i+1:]
			break
		}
	}
	add(middle, true)
	add(lines[len(lines)-1:], false)
	return passages
}

func (v *view) edit(c run.Change, chains [][]doc.Edit) edit {
	e := edit{Change: c, Status: string(c.Fate)}
	for _, chain := range chains {
		if ids := doc.IDs(chain); slices.Contains(ids, c.ID) {
			e.With = slices.DeleteFunc(ids, func(id string) bool { return id == c.ID })
		}
	}
	accept, reject := v.Call("decide", "--accept", c.ID), v.Call("decide", "--reject", c.ID, "--because", "TEXT")
	switch {
	case slices.ContainsFunc(v.Stop.Choices, func(choice run.Choice) bool { return choice.ID == c.ID }):
		e.Status, e.Actions = "yours to decide", []action{{"Keep", accept}, {"Veto", reject}}
	case !v.Done() && (c.Fate == run.Standing || c.Fate == run.Proposed):
		e.Status = string(run.Proposed)
		if len(v.Stop.Choices) > 0 {
			e.Actions = []action{{"Veto", reject}}
		}
	case c.Fate == run.Standing:
		e.Status, e.Actions = "", []action{{"Veto", reject}}
	case c.Fate == run.Proposed:
		e.Actions = []action{{"Take", accept}, {"Decline", reject}}
	case v.Log.History.Decisions[c.ID].Option == run.Reject:
		e.Actions = []action{{"Take the veto back", accept}}
	}
	return e
}

// Answers returns the commands that answer a choice.
func (v *view) Answers(c run.Choice) (actions []action) {
	if c.Several {
		return []action{{"Keep those that you want", v.Call("decide", "--choose", c.ID+"="+strings.Join(c.Options, ","))}}
	}
	for _, option := range c.Options {
		args := []string{"--choose", c.ID + "=" + option}
		if option == run.Accept || option == run.Reject {
			args = []string{"--" + option, c.ID}
		}
		actions = append(actions, action{option, v.Call("decide", args...)})
	}
	return actions
}
