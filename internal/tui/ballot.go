package tui

import (
	"maps"
	"slices"

	"deliberate/internal/doc"
	"deliberate/internal/journal"
	"deliberate/internal/run"
)

// An item is one thing to decide: a choice, a change, or a choice about a change.
type item struct {
	id     string
	choice *run.Choice
	change *run.Change
	chain  []string // the other edits that stand or fall with it
}

// picks reports whether the item has options other than yes and no.
func (it item) picks() bool {
	return it.choice != nil && !slices.Equal(it.choice.Options, []string{run.Accept, run.Reject})
}

// A ballot is what there is to decide, and the user's word on it so far.
type ballot struct {
	items   []item
	earlier map[string]run.Decision // as the journal has them
	marks   map[string]run.Decision
}

// newBallot lists a run's open choices, and with edits set its changes too. A
// choice about a finished text comes after that text's edits, asked for or not.
func newBallot(log *journal.Log, edits bool) ballot {
	stop := log.Status()
	b := ballot{earlier: log.History.Decisions, marks: maps.Clone(log.History.Decisions)}
	if stop.Result == nil || stop.State == journal.Stopped {
		return b
	}
	var choices, changes []item
	var all []doc.Edit
	for _, c := range stop.Choices {
		choices = append(choices, item{id: c.ID, choice: &c})
	}
	for _, c := range stop.Result.Changes {
		if c.Fate == run.Dropped {
			continue
		}
		all = append(all, c.Edit)
		if i := slices.IndexFunc(choices, func(it item) bool { return it.id == c.ID }); i >= 0 {
			choices[i].change = &c
		} else {
			changes = append(changes, item{id: c.ID, change: &c})
		}
	}
	switch {
	case edits && stop.Result.Text == "":
		b.items = slices.Concat(choices, changes)
	case edits || len(choices) > 0 && stop.Result.Text != "":
		b.items = slices.Concat(changes, choices)
	default:
		b.items = choices
	}
	for _, chain := range doc.Chains(all) {
		for i, it := range b.items {
			if ids := doc.IDs(chain); slices.Contains(ids, it.id) {
				b.items[i].chain = slices.DeleteFunc(ids, func(id string) bool { return id == it.id })
			}
		}
	}
	return b
}

// mark takes the user's word. To keep an edit is to keep its whole chain.
func (b *ballot) mark(it item, option, because string) {
	b.marks[it.id] = run.Decision{ID: it.id, Option: option, Because: because}
	for _, id := range it.chain {
		if option == run.Accept && b.marks[id].Option == run.Reject {
			b.marks[id] = run.Decision{ID: id, Option: run.Accept}
		}
	}
}

// fallsWith returns the other rejected edit that takes this one out, or "".
func (b *ballot) fallsWith(it item) string {
	i := slices.IndexFunc(it.chain, func(id string) bool { return b.marks[id].Option == run.Reject })
	if i < 0 || b.marks[it.id].Option == run.Reject {
		return ""
	}
	return it.chain[i]
}

// twins returns the other edits that mend the same fault, but are decided apart.
func (b *ballot) twins(it item) (ids []string) {
	for _, other := range b.items {
		if it.change != nil && other.change != nil && other.id != it.id && other.change.Reason == it.change.Reason && !slices.Contains(it.chain, other.id) {
			ids = append(ids, other.id)
		}
	}
	return ids
}

// decisions returns the marks that would change something.
func (b *ballot) decisions() (all []run.Decision) {
	for _, it := range b.items {
		d := b.marks[it.id]
		standsAlready := d.Option == run.Accept && it.choice == nil && it.change.Fate == run.Standing
		if was := b.earlier[it.id]; !standsAlready && (d.Option != was.Option || d.Because != was.Because) {
			all = append(all, d)
		}
	}
	return all
}

// standing returns a sign and a few words for where an item stands.
func (b *ballot) standing(it item) (sign, words span) {
	d := b.marks[it.id]
	switch {
	case b.fallsWith(it) != "":
		return red.of("✗"), red.of("goes with " + b.fallsWith(it))
	case d.Option == run.Reject && d.Because != "":
		return red.of("✗"), red.of("rejected: " + d.Because)
	case d.Option == run.Reject:
		return red.of("✗"), red.of("rejected")
	case d.Option == run.Accept && it.change != nil:
		return green.of("✓"), green.of("kept")
	case d.Option == run.Accept:
		return green.of("✓"), green.of("accepted")
	case d.Option != "":
		return green.of("✓"), green.of(d.Option)
	case it.choice == nil && it.change.Fate != run.Proposed:
		return faint.of("·"), faint.of("stands")
	}
	return faint.of("·"), yellow.of("open")
}
