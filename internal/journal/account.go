package journal

import (
	"cmp"
	"slices"
)

// Host is the model name of a seat that is filled from outside.
const Host = "host"

// A Sitting is one model's time in one seat.
type Sitting struct {
	Seat  string `json:"seat"`
	Model string `json:"model"`
	Note  string `json:"note,omitempty"`
	Spend
}

// Sittings returns who really sat, in the order of the seats.
func (l *Log) Sittings() []Sitting {
	var all []Sitting
	for _, e := range l.Entries {
		var s Sitting
		switch {
		case e.Reply != nil && e.Key != "":
			s = Sitting{e.Seat, e.Reply.Model, e.Reply.Note, e.Reply.Spend}
		case e.Answer != nil && e.Answer.Host:
			s = Sitting{Seat: e.Seat, Model: Host}
		default:
			continue
		}
		if i := slices.IndexFunc(all, func(t Sitting) bool { return t.Seat == s.Seat && t.Model == s.Model }); i >= 0 {
			all[i].Spend = all[i].Plus(s.Spend)
		} else {
			all = append(all, s)
		}
	}
	rank := func(s Sitting) int {
		return slices.IndexFunc(l.Start.Seats, func(t Seat) bool { return t.Name == s.Seat })
	}
	slices.SortStableFunc(all, func(a, b Sitting) int { return cmp.Compare(rank(a), rank(b)) })
	return all
}

// Hosted reports whether any answer came from outside, where the engine can see
// neither the model, nor what it read, nor what it cost.
func (l *Log) Hosted() bool {
	return slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.Answer != nil && e.Answer.Host })
}

// Interrupted counts the calls that left and never came back. They may have been billed.
func (l *Log) Interrupted() (n int) {
	for _, e := range l.Entries {
		switch {
		case e.Call != nil:
			n++
		case e.Reply != nil, e.Fault != nil:
			n--
		}
	}
	return n
}
