package roster

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"deliberate/internal/journal"
)

// A Status says whether a seat can be filled.
type Status string

// The statuses, in the order in which they are found.
const (
	Unconfigured      Status = "unconfigured"
	DependencyMissing Status = "dependency-missing"
	ModelUnavailable  Status = "model-unavailable"
	Ready             Status = "ready"
)

// Readiness is a status and, unless that is [Ready], its cause.
type Readiness struct {
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"` // a fixed word, for programs
	Cause  string `json:"cause,omitempty"`  // for people
	Fix    string `json:"fix,omitempty"`
}

// missing marks the lack of a program that a model runs in.
type missing struct{ error }

func (m missing) Unwrap() error { return m.error }

var saysNoSession = regexp.MustCompile(`(?i)MissingSessionID|x-opencode-session`)

// Prepare connects the named model and pings it. It never tries another.
func (r *Roster) Prepare(ctx context.Context, name string) Readiness {
	if name == journal.Host {
		return Readiness{Status: Ready}
	}
	m, err := r.Connect(ctx, name)
	if _, ok := errors.AsType[missing](err); ok {
		return Readiness{DependencyMissing, "missing", err.Error(), r.fix(name, err)}
	} else if err != nil {
		return Readiness{ModelUnavailable, "not-loaded", err.Error(), r.fix(name, err)}
	}
	err = m.Ping(ctx)
	r.mu.Lock()
	r.models[name] = m // with what the ping used
	r.mu.Unlock()
	// That gateway may turn away a request that is part of no conversation,
	// which says nothing about the model.
	if err == nil || strings.HasPrefix(name, openCodeGo+"/") && saysNoSession.MatchString(err.Error()) {
		return Readiness{Status: Ready}
	}
	return Readiness{ModelUnavailable, "preflight-failed", "model " + name + ": " + err.Error(), r.fix(name, err)}
}
