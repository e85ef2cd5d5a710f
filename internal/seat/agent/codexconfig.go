package agent

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A codexConfig is the part of the user's config that holds their login and
// their model. Codex is told to ignore the file, with its hooks and MCP servers.
type codexConfig struct {
	Model     string            `toml:"model"`
	Effort    string            `toml:"model_reasoning_effort"`
	Provider  string            `toml:"model_provider"`
	Providers map[string]object `toml:"model_providers"`
	BaseURL   string            `toml:"openai_base_url"`
	Store     string            `toml:"cli_auth_credentials_store"`
}

func readCodexConfig() (c codexConfig, err error) {
	data, err := userFile("CODEX_HOME", ".codex", "config.toml")
	if err == nil {
		err = toml.Unmarshal(data, &c)
	}
	if err != nil {
		return c, fmt.Errorf("read Codex's config.toml: %w", err)
	}
	return c, nil
}

// addTo passes on all but the model. Secrets go by way of the environment,
// since anyone can read a command line.
func (c codexConfig) addTo(l *launch) {
	l.set("model_reasoning_effort", c.Effort)
	l.set("model_provider", c.Provider)
	l.set("openai_base_url", c.BaseURL)
	l.set("cli_auth_credentials_store", c.Store)
	provider := c.Providers[c.Provider]
	if provider == nil {
		return
	}
	hide := func(secret any) (variable string) {
		variable = fmt.Sprint("DELIBERATE_SECRET_", len(l.env))
		l.env = append(l.env, fmt.Sprint(variable, "=", secret))
		return variable
	}
	if token, ok := provider["experimental_bearer_token"]; ok {
		provider["env_key"] = hide(token)
	}
	headers, _ := provider["http_headers"].(object)
	hidden, ok := provider["env_http_headers"].(object)
	if !ok {
		hidden = object{}
	}
	for name, value := range headers {
		hidden[name] = hide(value)
		provider["env_http_headers"] = hidden
	}
	delete(provider, "experimental_bearer_token")
	delete(provider, "http_headers")
	l.set("model_providers", object{c.Provider: provider})
}

// set overrides one of Codex's settings, unless the value is empty. It must be
// one that TOML can hold.
func (l *launch) set(key string, value any) {
	if value == "" {
		return
	}
	var b strings.Builder
	if err := toml.NewEncoder(&b).SetTablesInline(true).Encode(object{"v": value}); err != nil {
		panic(err)
	}
	l.option("-c", key+"="+strings.TrimSpace(strings.TrimPrefix(b.String(), "v = ")))
}
