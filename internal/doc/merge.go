package doc

import (
	"slices"
	"strings"
)

// Merge changes a hand-edited text that holds the edits have into one that
// holds the edits want, as far as they still match. A chain moves whole or not
// at all. It returns the text and the edits that it now holds.
func Merge(text string, have, want []Edit) (string, []Edit) {
	var held []Edit
	for _, chain := range Chains(have) {
		if !includes(want, chain) {
			if undone, ok := applyAll(text, reversed(chain)); ok {
				text = undone
				continue
			}
		}
		held = append(held, chain...)
	}
	for _, chain := range Chains(want) {
		if includes(held, chain) {
			continue
		}
		if done, ok := applyAll(text, chain); ok {
			text, held = done, append(held, chain...)
		}
	}
	return text, held
}

func includes(edits, chain []Edit) bool { return slices.Contains(IDs(edits), chain[0].ID) }

func reversed(chain []Edit) []Edit {
	var undo []Edit
	for _, e := range slices.Backward(chain) {
		undo = append(undo, Edit{ID: e.ID, Before: e.After, After: e.Before})
	}
	return undo
}

func applyAll(text string, edits []Edit) (string, bool) {
	p := Propose(text)
	for _, e := range edits {
		// A [...] in a finished edit is text, and must not stretch over new words.
		if !strings.Contains(fold(p.Text()), fold(e.Before)) {
			return "", false
		}
		var err error
		if p, _, err = p.Replace(e.ID, e.Before, e.After); err != nil {
			return "", false
		}
	}
	return p.Text(), true
}
