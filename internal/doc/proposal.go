package doc

import (
	"errors"
	"slices"
	"strings"
)

// An Edit is one exact replacement. Before and After are written out in full,
// with the text's own quotation marks and "\n" for line ends.
type Edit struct {
	ID     string `json:"id"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Needs lists the earlier edits without which Before would not stand.
	Needs []string `json:"needs,omitempty"`
	// Overwrites lists those of them whose text this edit removes.
	Overwrites []string `json:"overwrites,omitempty"`
}

// A Proposal is a text plus the edits so far. It is a value: methods return a
// new proposal and leave the old one as it was.
type Proposal struct {
	pieces []piece
	edits  []Edit
}

// A piece is a stretch of text with its history. Removed text stays in the
// list, so that any edit can be taken back without searching for its place.
type piece struct {
	text           string
	added, removed string // edit IDs; "" for original and for standing text
}

// Propose returns a proposal of text with no edits.
func Propose(text string) Proposal { return Proposal{pieces: []piece{{text: text}}} }

// Text returns the text with every edit applied.
func (p Proposal) Text() string {
	var b strings.Builder
	for _, c := range p.pieces {
		if c.removed == "" {
			b.WriteString(c.text)
		}
	}
	return b.String()
}

// Edits returns the standing edits, oldest first. Callers must not change them.
func (p Proposal) Edits() []Edit { return p.edits }

// Has reports whether the edit stands.
func (p Proposal) Has(id string) bool {
	return slices.ContainsFunc(p.edits, func(e Edit) bool { return e.ID == id })
}

// Replace adds an edit. Before must stand exactly once; line ends and the shape
// of quotation marks aside, and with [...] allowed for its middle. Only the part
// that differs is rewritten, in the text's own line ends. The error is worded
// for the edit's author.
func (p Proposal) Replace(id, before, after string) (Proposal, Edit, error) {
	text := p.Text()
	start, before, after, err := locate(text, before, after)
	if err != nil {
		return p, Edit{}, err
	}
	offset := func(n int) int { return start + unfold(text[start:], len(fold(before[:n]))) }
	prefix, suffix := commonEnds(before, after)
	from, to, end := offset(prefix), offset(len(before)-suffix), offset(len(before))
	inserted := strings.ReplaceAll(after[prefix:len(after)-suffix], "\n", lineEndAt(text, from))

	edit := Edit{ID: id, Before: LF(text[start:end]), After: LF(text[start:from] + inserted + text[to:end])}
	if edit.Before == edit.After {
		return p, Edit{}, errors.New("before and after are the same")
	}
	var pieces []piece
	at, placed := 0, false
	for _, c := range split(split(p.pieces, from), to) {
		// The new text clings to the quoted text, so that it is still in its place
		// when a neighbour's removal is taken back.
		if !placed && at >= to && (to > start || c.removed == "" && c.text != "") {
			pieces, placed = append(pieces, piece{text: inserted, added: id}), true
		}
		if c.removed != "" {
			if start < at && at < end {
				edit.Needs = appendNew(edit.Needs, c.removed)
			}
			pieces = append(pieces, c)
			continue
		}
		if c.text != "" && at < end && start < at+len(c.text) {
			edit.Needs = appendNew(edit.Needs, c.added)
			if from <= at && at < to {
				edit.Overwrites = appendNew(edit.Overwrites, c.added)
				c.removed = id
			}
		}
		at += len(c.text)
		pieces = append(pieces, c)
	}
	if !placed {
		pieces = append(pieces, piece{text: inserted, added: id})
	}
	return Proposal{pieces, append(slices.Clip(p.edits), edit)}, edit, nil
}

// split returns pieces with a boundary at the given offset of the standing text.
func split(pieces []piece, offset int) []piece {
	for i, c := range pieces {
		if c.removed != "" {
			continue
		}
		if 0 < offset && offset < len(c.text) {
			halves := []piece{{text: c.text[:offset], added: c.added}, {text: c.text[offset:], added: c.added}}
			return slices.Concat(pieces[:i], halves, pieces[i+1:])
		}
		offset -= len(c.text)
	}
	return pieces
}

func appendNew(ids []string, id string) []string {
	if id == "" || slices.Contains(ids, id) {
		return ids
	}
	return append(ids, id)
}

// Without takes back the given edits and all that need them, and lists what went.
func (p Proposal) Without(ids ...string) (Proposal, []string) {
	var q Proposal
	var gone []string
	went := func(id string) bool { return slices.Contains(gone, id) }
	for _, e := range p.edits {
		if slices.Contains(ids, e.ID) || slices.ContainsFunc(e.Needs, went) {
			gone = append(gone, e.ID)
		} else {
			q.edits = append(q.edits, e)
		}
	}
	for _, c := range p.pieces {
		if went(c.removed) {
			c.removed = ""
		}
		if !went(c.added) {
			q.pieces = append(q.pieces, c)
		}
	}
	return q, gone
}

// Chains groups edits, given oldest first, into the sets that stand or fall
// together. Each chain keeps that order, and so do the chains' first edits.
func Chains(edits []Edit) [][]Edit {
	chainOf := map[string]int{} // edit ID to the index of its chain's first edit
	for i, e := range edits {
		chainOf[e.ID] = i
		for _, need := range e.Needs {
			a, b := chainOf[e.ID], chainOf[need]
			for id, chain := range chainOf {
				if chain == max(a, b) {
					chainOf[id] = min(a, b)
				}
			}
		}
	}
	chains := make([][]Edit, len(edits))
	for _, e := range edits {
		chains[chainOf[e.ID]] = append(chains[chainOf[e.ID]], e)
	}
	return slices.DeleteFunc(chains, func(c []Edit) bool { return c == nil })
}

// IDs returns the IDs of edits.
func IDs(edits []Edit) []string {
	ids := make([]string, len(edits))
	for i, e := range edits {
		ids[i] = e.ID
	}
	return ids
}
