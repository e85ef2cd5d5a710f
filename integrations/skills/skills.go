// Package skills holds the Agent Skills that `deliberate install` writes.
package skills

import "embed"

// Files has one template to a skill, NAME.md, and what they share in shared.tmpl.
// Their data is the command that runs the program.
//
//go:embed *.md shared.tmpl
var Files embed.FS
