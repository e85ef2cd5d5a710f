package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"deliberate/internal/hint"
)

// ProjectFile is the config that a repository may carry at its root.
const ProjectFile = ".deliberate.json"

// maxProjectFile is the largest [ProjectFile] that is read, in bytes.
const maxProjectFile = 1 << 20

// Project is the content of a [ProjectFile]. Whoever can commit writes it, so it
// has no field that chooses where code is sent or what is run.
type Project struct {
	// Territories are in speaking order.
	Territories []Territory        `json:"territories"`
	Personas    map[string]Persona `json:"personas"`
}

// A Territory names a delegate and its files.
type Territory struct {
	Name  string   `json:"name"`
	Globs []string `json:"globs"`
}

// A Persona is a reviewer of prose.
type Persona struct {
	Lens  string `json:"lens"`  // what it reads for
	About string `json:"about"` // who it is
}

var projectFile = object(map[string]shape{
	"territories": listOf(object(map[string]shape{"name": word, "globs": listOf(word)}, "name", "globs")),
	"personas":    mapOf(object(map[string]shape{"lens": word, "about": word}, "lens", "about")),
})

// LoadProject reads the [ProjectFile] in dir strictly. A missing file is empty.
func LoadProject(dir string) (p Project, err error) {
	path := filepath.Join(dir, ProjectFile)
	info, err := os.Lstat(path)
	if err != nil {
		return p, nil //nolint:nilerr // A folder that cannot be read is reported by what reads the code.
	}
	var data []byte
	switch {
	case !info.Mode().IsRegular():
		err = errors.New("it is a folder, a link or a device")
	case info.Size() > maxProjectFile:
		err = fmt.Errorf("it is larger than the limit of %d MiB", maxProjectFile>>20)
	default:
		data, err = os.ReadFile(path)
	}
	if err == nil {
		err = decode(data, projectFile, &p)
	}
	if err != nil {
		return Project{}, hint.With(fmt.Errorf("read %s: %w", path, err),
			"mend that file; a repository sets only territories and personas, never a model, an endpoint, a key or a command")
	}
	return p, nil
}
