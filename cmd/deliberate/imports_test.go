package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers orders the folders of internal. Each may import only from the rows
// below it, and from itself.
var layers = [][]string{
	{"cli"},
	{"tui", "mcpserver", "install"},
	{"roster", "convene"},
	{"engine"},
	{"report"},
	{"config"},
	{"journal"},
	{"protocol"},
	{"run"},
	{"check", "tool"},
	{"ground", "evidence", "sandbox"},
	{"repo"},
	{"doc", "price", "annotate"},
	{"seat", "hint"},
}

// confined names the one package that may import each of these, or anything below it.
var confined = map[string]string{
	"github.com/anthropics/anthropic-sdk-go": "seat/anthropic",
	"github.com/openai/openai-go":            "seat/openai",
	"google.golang.org/genai":                "seat/gemini",
	// Whoever imports an adapter compiles its SDK.
	internal + "seat/anthropic": "roster",
	internal + "seat/openai":    "roster",
	internal + "seat/gemini":    "roster",
}

const internal = "deliberate/internal/"

// forTests matches the files that are no part of the program, such as those of seattest.
var forTests = regexp.MustCompile(`_test\.go$|test/|testdata/`)

func TestImportsPointDownAndSDKsStayInTheirAdapters(t *testing.T) {
	layer := func(pkg string) (top string, row int) {
		top, _, _ = strings.Cut(pkg, "/")
		return top, slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, top) })
	}
	root := filepath.Join("..", "..", "internal")
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || forTests.MatchString(name) {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		top, row := layer(name)
		if row < 0 {
			t.Errorf("%s is in no layer; add %s to the list", name, top)
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if pkg, ok := strings.CutPrefix(imported, internal); ok {
				if other, otherRow := layer(pkg); other != top && otherRow <= row {
					t.Errorf("%s imports %s, which is not below it", name, pkg)
				}
			}
			for prefix, owner := range confined {
				if strings.HasPrefix(imported, prefix) && path.Dir(name) != owner {
					t.Errorf("%s imports %s, which only %s may", name, imported, owner)
				}
			}
		}
		return nil
	}))
}
