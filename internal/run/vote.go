package run

import (
	"regexp"
	"strings"
)

// A Vote is where a seat stands, for people who watch the run.
type Vote struct {
	Words  string // such as "accepts v2"
	Agrees bool   // it would let the run end as things are
}

// Vote replaces what the run's state says of a seat's stance. No rule reads it.
func (r *Run) Vote(seat string, v Vote) {
	if r.stop == nil {
		r.state.Votes[seat] = v
	}
}

var (
	counted  = regexp.MustCompile(`^([rxi])(\d.*)$`)
	counters = map[string]string{"r": "round", "x": "exchange", "i": "iteration"}
)

// StepOf words the part of a run that a request's key names. In keys, r2, x2
// and i2 stand for the second round, exchange and iteration.
func StepOf(key, seat string) string {
	parts := strings.Split(strings.TrimSuffix(key, "/"+seat), "/")
	for i, part := range parts {
		if m := counted.FindStringSubmatch(part); m != nil {
			parts[i] = counters[m[1]] + " " + m[2]
		}
	}
	return strings.Join(parts, " · ")
}
