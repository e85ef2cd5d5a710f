package roster

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"deliberate/internal/journal"
	"deliberate/internal/seat/agent"
)

// An Offer is a model that this machine can seat as it is.
type Offer struct {
	Model string // it ends in /ID where the user must fill that in
	About string
}

// suggested holds one capable model of each hosted provider.
var suggested = []string{"anthropic/claude-sonnet-5-5", "openai/gpt-6-sol", "gemini/gemini-3.8-flash"}

// Offers lists the models to choose from. It contacts nothing.
func (r *Roster) Offers() (offers []Offer) {
	for _, model := range suggested {
		provider, id, _ := strings.Cut(model, "/")
		if _, err := hosted[provider](id); err == nil {
			offers = append(offers, Offer{model, "or any " + provider + "/ID, on your key"})
		}
	}
	for _, name := range agent.Names() {
		if agent.Installed(name) {
			offers = append(offers, Offer{name, "or " + name + "/ID, on that agent's login"})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.config.Providers)) {
		offers = append(offers, Offer{name + "/ID", "the endpoint in your config"})
	}
	return append(offers,
		Offer{Local, "a small download that runs on this machine"},
		Offer{"ollama/ID", "a model in your Ollama"},
		Offer{journal.Host, "your coding agent fills the seats"})
}

// Advice tells a user who has no working model what to pass.
func (r *Roster) Advice() string {
	var b strings.Builder
	b.WriteString("pass --model with one of:")
	for _, o := range r.Offers() {
		fmt.Fprintf(&b, "\n  %-28s %s", o.Model, o.About)
	}
	b.WriteString("\n  anthropic/ID, openai/ID and gemini/ID need a key in\n    ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY")
	fmt.Fprintf(&b, "\n  %s need that agent on PATH", strings.Join(agent.Names(), ", "))
	return b.String()
}
