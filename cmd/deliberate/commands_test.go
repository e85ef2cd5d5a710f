package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// fixtures holds the archives that scripts share.
var fixtures = filepath.Join("testdata", "fixtures")

// fixture NAME unpacks a shared archive into $WORK, and enters its project
// folder. The script's own files take precedence.
func fixture(ts *testscript.TestScript, args []string) error {
	if err := unpack(args[0], ts.Getenv("WORK")); err != nil {
		return err
	}
	return ts.Chdir(filepath.Join(ts.Getenv("WORK"), "project"))
}

func unpack(name, dir string) error {
	archive, err := txtar.ParseFile(filepath.Join(fixtures, name+".txtar"))
	if err != nil {
		return err
	}
	for _, f := range archive.Files {
		path := filepath.Join(dir, f.Name)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, f.Data, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// exits CODE PROGRAM ARG... is exec with an exact exit code.
func exits(ts *testscript.TestScript, args []string) error {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else if err != nil {
		return err
	}
	if strconv.Itoa(code) != args[0] {
		return fmt.Errorf("exit code is %d, want %s", code, args[0])
	}
	return nil
}

// field PATH REGEXP asserts that a field of the JSON on stdout matches as a whole.
func field(ts *testscript.TestScript, args []string) error {
	value, err := lookUp(ts.ReadFile("stdout"), args[0])
	if err != nil {
		return err
	}
	if ok, err := regexp.MatchString(`(?s)^(?:`+args[1]+`)$`, value); ok || err != nil {
		return err
	}
	return fmt.Errorf("%s is %q, want a match of %q", args[0], value, args[1])
}

// capture VARIABLE PATH sets a variable to a field of the JSON on stdout.
func capture(ts *testscript.TestScript, args []string) error {
	value, err := lookUp(ts.ReadFile("stdout"), args[1])
	ts.Setenv(args[0], value)
	return err
}

// lookUp follows a path such as edits.0.id through exactly one JSON value. The
// step len is a list's length. A string comes back bare, and all else as JSON.
func lookUp(text, path string) (string, error) {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return "", fmt.Errorf("read stdout as JSON: %w", err)
	}
	for step := range strings.SplitSeq(path, ".") {
		children, _ := value.(map[string]any)
		if list, ok := value.([]any); ok {
			children = map[string]any{"len": len(list)}
			for i, item := range list {
				children[strconv.Itoa(i)] = item
			}
		}
		var ok bool
		if value, ok = children[step]; !ok {
			return "", fmt.Errorf("follow %s: there is no %q", path, step)
		}
	}
	if s, ok := value.(string); ok {
		return s, nil
	}
	data, err := json.Marshal(value)
	return string(data), err
}

// encode FORM FILE... rewrites UTF-8 files as crlf, cr, bom, utf16, cp1252 or binary.
func encode(ts *testscript.TestScript, args []string) error {
	for _, name := range args[1:] {
		text, err := encoded(args[0], ts.ReadFile(name))
		if err := errors.Join(err, os.WriteFile(ts.MkAbs(name), []byte(text), 0o666)); err != nil {
			return err
		}
	}
	return nil
}

func encoded(form, text string) (string, error) {
	switch form {
	case "crlf":
		return strings.ReplaceAll(text, "\n", "\r\n"), nil
	case "cr":
		return strings.ReplaceAll(text, "\n", "\r"), nil
	case "bom":
		return unicode.UTF8BOM.NewEncoder().String(text)
	case "utf16":
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	case "cp1252":
		return charmap.Windows1252.NewEncoder().String(text)
	case "binary":
		return "\x89PNG\r\n\x1a\n\x00\x00\x00\r" + text, nil
	}
	return "", fmt.Errorf("unknown form %q", form)
}

// expand FROM TO copies a file, and replaces the $VARIABLES in it.
func expand(ts *testscript.TestScript, args []string) error {
	return os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o666)
}

// pad FILE N appends the lines "Padding line 1." to "Padding line N.".
func pad(ts *testscript.TestScript, args []string) error {
	n, err := strconv.Atoi(args[1])
	data := []byte(ts.ReadFile(args[0]))
	for i := range n {
		data = fmt.Appendf(data, "Padding line %d.\n", i+1)
	}
	return errors.Join(err, os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

// chop FILE N removes a file's last N lines, as a crash would from a journal.
func chop(ts *testscript.TestScript, args []string) error {
	n, err := strconv.Atoi(args[1])
	lines := slices.Collect(strings.Lines(ts.ReadFile(args[0])))
	return errors.Join(err, os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(lines[:len(lines)-n], "")), 0o666))
}

// smaller FILE N asserts that a file, or stdout, has fewer than N bytes.
func smaller(ts *testscript.TestScript, args []string) error {
	limit, err := strconv.Atoi(args[1])
	if size := len(ts.ReadFile(args[0])); err == nil && size >= limit {
		return fmt.Errorf("%s has %d bytes", args[0], size)
	}
	return err
}

// mode FILE OCTAL asserts a file's permissions.
func mode(ts *testscript.TestScript, args []string) error {
	info, err := os.Stat(ts.MkAbs(args[0]))
	if err == nil && fmt.Sprintf("%o", info.Mode()&fs.ModePerm) != args[1] {
		return fmt.Errorf("%s has mode %o", args[0], info.Mode()&fs.ModePerm)
	}
	return err
}
