package install

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"text/template"

	"deliberate/integrations/skills"
	"deliberate/internal/doc"
)

// sealPrefix begins a skill's last line, which holds a digest of the rest. By
// it any release knows a skill that one of them wrote and nobody has edited.
const sealPrefix = "\n<!-- deliberate install "

func seal(body string) string {
	return fmt.Sprintf("%s%s%.8x -->\n", body, sealPrefix, sha256.Sum256([]byte(body)))
}

func sealed(data []byte) bool {
	text := doc.LF(string(data)) // as git may have checked it out otherwise
	body, _, _ := strings.Cut(text, sealPrefix)
	return seal(body) == text
}

// skills returns the changes to one host's folder of skills.
func (o Options) skills(dir string) (changes []Change, err error) {
	templates := template.Must(template.ParseFS(skills.Files, "*"))
	names, _ := fs.Glob(skills.Files, "*.md") // the pattern is well formed
	for _, name := range names {
		var body strings.Builder
		if err := templates.ExecuteTemplate(&body, name, o.Program); err != nil {
			return nil, fmt.Errorf("render skill: %w", err)
		}
		file := filepath.Join(dir, strings.TrimSuffix(name, ".md"), "SKILL.md")
		c := Change{Action: Write, Path: filepath.Join(o.Root, file), data: []byte(seal(body.String()))}
		switch old, err := o.read(file); {
		case errors.Is(err, fs.ErrNotExist):
			if o.Remove {
				continue
			}
		case err != nil:
			return nil, fmt.Errorf("read skill: %w", err)
		case !sealed(old):
			c.Action, c.Note = Keep, "not ours, or edited since"
		case o.Remove:
			c.Action = Remove
		case bytes.Equal(old, c.data):
			c.Action = Unchanged
		}
		changes = append(changes, c)
	}
	return changes, nil
}
