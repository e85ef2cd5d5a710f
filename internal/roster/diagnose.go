package roster

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"deliberate/internal/config"
	"deliberate/internal/journal"
	"deliberate/internal/seat"
	"deliberate/internal/seat/agent"
	"deliberate/internal/seat/ollama"
)

// A Health is the result of one check.
type Health string

// The results of a check.
const (
	OK   Health = "ok"
	Skip Health = "skip" // it was not tried, or is absent and not needed
	Warn Health = "warn" // it is faulty, but nothing that the user chose needs it
	Fail Health = "fail"
)

// A Diagnosis is what one check found.
type Diagnosis struct {
	Name   string `json:"name"`
	Health Health `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Diagnose tries the chosen models, all at once. With others set, it also looks
// at each provider and agent that none of them uses. It downloads nothing, and
// sends nothing but pings.
func Diagnose(ctx context.Context, c config.Config, chosen []string, others bool) []Diagnosis {
	var checks []func() Diagnosis
	for _, model := range chosen {
		checks = append(checks, func() Diagnosis { return try(ctx, c, model) })
	}
	other := func(name string, check func() Diagnosis) {
		provider, _, _ := strings.Cut(name, "/")
		uses := func(model string) bool {
			model, _ = seat.CutThinking(model)
			return strings.HasPrefix(model+"/", provider+"/")
		}
		if others && !slices.ContainsFunc(chosen, uses) {
			checks = append(checks, check)
		}
	}
	for _, model := range suggested {
		other(model, func() Diagnosis { return tryKey(ctx, c, model) })
	}
	for _, name := range agent.Names() {
		other(name, func() Diagnosis { return tryAgent(ctx, c, name) })
	}
	other("ollama", func() Diagnosis { return tryOllama(ctx) })

	found := make([]Diagnosis, len(checks))
	var wg sync.WaitGroup
	for i, check := range checks {
		wg.Go(func() { found[i] = check() })
	}
	wg.Wait()
	return found
}

func try(ctx context.Context, c config.Config, name string) Diagnosis {
	r := New(c, nil) // of its own, since a roster connects one model at a time
	defer r.Close()
	switch model, _ := seat.CutThinking(name); {
	case model == Local:
		return Diagnosis{name, Skip, "not tried, since its set-up may download a model", "set it up with `deliberate advise --prepare --model local`"}
	case name == journal.Host:
		return Diagnosis{name, Skip, "your coding agent fills these seats", ""}
	}
	if state := r.Prepare(ctx, name); state.Status != Ready {
		return Diagnosis{name, Fail, strings.TrimPrefix(state.Cause, "model "+name+": "), state.Fix}
	}
	return Diagnosis{name, OK, "ready", ""}
}

func tryKey(ctx context.Context, c config.Config, model string) Diagnosis {
	provider, id, _ := strings.Cut(model, "/")
	if _, err := hosted[provider](id); err != nil {
		return Diagnosis{provider, Skip, err.Error(), ""}
	}
	d := try(ctx, c, model)
	if d.Health == Fail {
		d.Health = Warn
	}
	return d
}

func tryAgent(ctx context.Context, c config.Config, name string) Diagnosis {
	found, err := agent.Check(ctx, name)
	switch {
	case err == nil:
		return Diagnosis{name, OK, "version " + found.Version + ", logged in", ""}
	case found.Path == "":
		return Diagnosis{name, Skip, err.Error(), ""}
	}
	return Diagnosis{name, Warn, err.Error(), New(c, nil).fix(name, err)}
}

func tryOllama(ctx context.Context) Diagnosis {
	if !ollama.Running(ctx, ollama.Host()) {
		return Diagnosis{"ollama", Skip, "not running", ""}
	}
	ids, err := ollama.List(ctx, ollama.Host())
	if err != nil {
		return Diagnosis{"ollama", Warn, err.Error(), "restart Ollama, or check OLLAMA_HOST"}
	}
	return Diagnosis{"ollama", OK, "running, with " + cmp.Or(strings.Join(ids, ", "), "no model"), ""}
}
