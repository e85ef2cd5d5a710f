// Package convene prepares runs. It reads what the user named, refuses bad input
// before anything is spent, and gives each seat its territory and dossier.
package convene

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/repo"
)

// MaxInput bounds a plan, a spec or a context file, in bytes.
const MaxInput = 4 << 20

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxInput>>20)

// Stdin is the file name that stands for standard input.
const Stdin = "-"

// Project returns the root of the git work tree that holds the working
// directory, or else that directory.
func Project() (string, error) {
	start, err := journal.Resolve(".")
	if err != nil {
		return "", fmt.Errorf("find the working directory: %w", err)
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return start, nil
		}
	}
}

// Options are what every protocol is started with.
type Options struct {
	Project string
	Repo    string // the code to read, if not the project
	Context string // a file with what the user was discussing
	Stdin   io.Reader
	NoApply bool
	Yes     bool // take the proposed panel
}

// A Convened run is ready for the engine, once it has its settings.
type Convened struct {
	Start journal.Start
	Topic string   // for the run's name
	Lines []string // what was understood, for the user
}

// An input is a file that the user named.
type input struct {
	file     string // absolute, with links resolved; empty for a stream
	text     string
	encoding doc.Encoding
}

// read reads the named file, which is the run's plan, spec or the like.
func (o Options) read(what, name string) (input, error) {
	in, err := o.decode(name)
	if name == Stdin {
		name = "from standard input"
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return in, hint.With(fmt.Errorf("read %s %s: there is no such file", what, name), "check the path, which is relative to the working directory")
	case errors.Is(err, errTooLarge):
		return in, hint.With(fmt.Errorf("read %s %s: %w", what, name, err), "split it, or take out pasted data and pictures")
	case err != nil:
		return in, hint.With(fmt.Errorf("read %s %s: %w", what, name, err), "give a Markdown or plain text file, best saved as UTF-8")
	case strings.TrimSpace(in.text) == "":
		return in, hint.With(fmt.Errorf("read %s %s: it is empty", what, name), "write the %s first, and check that it was saved", what)
	}
	if err := checkNesting(in.text); err != nil {
		return in, hint.With(fmt.Errorf("read %s %s: %w", what, name, err), "take that passage out, or flatten it")
	}
	return in, nil
}

func (o Options) decode(name string) (in input, err error) {
	source := o.Stdin
	if name != Stdin {
		f, err := os.Open(name)
		if err != nil {
			return in, errors.Unwrap(err)
		}
		defer f.Close()
		switch info, err := f.Stat(); {
		case err != nil:
			return in, err
		case info.IsDir():
			return in, errors.New("it is a folder")
		case info.Mode().IsRegular():
			if in.file, err = journal.Resolve(name); err != nil {
				return in, err
			}
		}
		source = f
	}
	data, err := io.ReadAll(io.LimitReader(source, MaxInput+1))
	if err != nil {
		return in, err
	}
	if len(data) > MaxInput {
		return in, errTooLarge
	}
	in.text, in.encoding, err = doc.DecodeExactly(data)
	return in, err
}

func (o Options) context() (string, error) {
	if o.Context == "" {
		return "", nil
	}
	in, err := o.read("context", o.Context)
	return in.text, err
}

// root returns the folder of the code that seats read.
func (o Options) root() (string, error) {
	if o.Repo == "" {
		return o.Project, nil
	}
	root, err := journal.Resolve(o.Repo)
	if info, _ := os.Stat(root); err != nil || info == nil || !info.IsDir() {
		return "", hint.With(fmt.Errorf("--repo %s is not a folder", o.Repo), "give the root of the code that the plan is about")
	}
	return root, nil
}

// mount places an input in the code at root: at its own path if it lies there,
// and otherwise under its file name, or fallback if it has none. It never hides
// another file, nor one of the earlier mounts.
func (in input) mount(root, fallback string, earlier ...repo.Mount) repo.Mount {
	if rel := journal.Rel(root, in.file); in.file != "" && !filepath.IsAbs(rel) {
		return repo.Mount{Path: rel, Text: in.text}
	}
	name := fallback
	if in.file != "" {
		name = filepath.Base(in.file)
	}
	taken := func() bool {
		_, err := os.Lstat(filepath.Join(root, name))
		return err == nil || len(earlier) > 0 && earlier[0].Path == name
	}
	for taken() {
		name = "given-" + name
	}
	return repo.Mount{Path: name, Text: in.text, Outside: true}
}
