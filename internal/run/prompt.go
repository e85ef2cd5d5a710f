package run

import (
	"fmt"
	"strings"
	"text/template"

	"deliberate/internal/doc"
)

// promptFuncs keep people's and seats' words unchanged, yet unable to pass for
// the engine's own marks, which all begin a line outside any fence.
var promptFuncs = template.FuncMap{
	"fence": func(text string) string { return doc.Fence(doc.LF(text)) },
	"words": func(text string) string {
		if strings.ContainsAny(text, "\r\n\v\f\u0085\u2028\u2029") {
			return "\n" + doc.Fence(text) + "\n"
		}
		return text
	},
	"join": strings.Join,
}

func (r *Run) render(name string, data any) (string, error) {
	var b strings.Builder
	if err := r.prompts.ExecuteTemplate(&b, name+".tmpl", data); err != nil {
		return "", fmt.Errorf("render prompt: %w", err)
	}
	return strings.TrimSpace(b.String()), nil
}
