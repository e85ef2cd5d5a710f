package ground

import (
	"path"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"deliberate/internal/ground/lazy"
)

// A Setting is the kind of Markdown that a reference stands in. It tells how
// surely the author meant a name in the code.
type Setting int

// The settings of a reference.
const (
	Prose   Setting = iota // running text, link targets and front matter
	Inline                 // a code span
	Block                  // a code block, which often shows code yet to be written
	Command                // a shell command, in a span or a block
)

// A Ref is a place where a document seems to name a path or a symbol. Exactly
// one of Path and Name is set. Nothing about it has been checked against a
// repository: "and/or" is a Ref too.
type Ref struct {
	Line    int // in the document, from 1
	Setting Setting

	Path string // cleaned, with forward slashes; may be partial or absolute
	At   int    // the line in "config.go:27", or 0

	Name      string // "retry" in "DB.retry"
	Qualifier string // "DB" in "DB.retry": a type, a package or a variable
	Called    bool   // a parenthesis follows
}

var (
	urlPattern      = lazy.New(`\w+://\S+`)
	receiverPattern = lazy.New(`\((?:\w+ )?\*?(\w+)\)(?:\.| (\w+\())`)
	memberPattern   = lazy.New(`(\w)(?:::|->|#)([A-Za-z_])`)
	tokenPattern    = lazy.New(`([\pL\pN_./\\@$-]+)(?::(\d+)|(\())?`)
	symbolPattern   = lazy.New(`^[\pL_$][\pL\pN_$]*(\.[\pL_$][\pL\pN_$]*)*$`)
	commandPattern  = lazy.New(`^\s*(\$ |(go|make|just|npm|npx|pnpm|yarn|node|bun|cargo|pytest|python3?|uv|tox|mvn|gradle|dotnet|bundle|rake|bazel|mise|docker|git|bash|sh|cd) [^=:(])`)
)

// References returns the paths and symbols that a Markdown document names, in
// order. A plain word counts as a symbol only when it is called or has a code
// span to itself. A dotted name yields a Ref for its last part, and for each
// earlier one that looks like a type.
func References(markdown string) []Ref {
	var refs []Ref
	line := 1
	for _, r := range regions(markdown) {
		for s := range strings.Lines(markdown[r.start:r.stop]) {
			setting := r.setting
			if setting != Prose && commandPattern.MatchString(s) {
				setting = Command
			}
			refs = append(refs, refsIn(s, Ref{Line: line, Setting: setting})...)
			line += strings.Count(s, "\n")
		}
	}
	return refs
}

type region struct {
	start, stop int
	setting     Setting
}

// regions cuts a document into code and the prose around it, leaving no gaps.
func regions(markdown string) []region {
	var all []region
	end := 0
	code := func(s text.Segment, setting Setting) {
		if s.Start >= end {
			all = append(all, region{end, s.Start, Prose}, region{s.Start, s.Stop, setting})
			end = s.Stop
		}
	}
	root := goldmark.DefaultParser().Parse(text.NewReader([]byte(markdown)))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor never fails
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			for i := range n.Lines().Len() {
				code(n.Lines().At(i), Block)
			}
		case *ast.Text:
			if n.Parent().Kind() == ast.KindCodeSpan {
				code(n.Segment, Inline)
			}
		}
		return ast.WalkContinue, nil
	})
	return append(all, region{end, len(markdown), Prose})
}

// refsIn returns the references in s, each a filled-in copy of at.
func refsIn(s string, at Ref) []Ref {
	if at.Setting == Inline && strings.Contains(s, "/") && looksLikeSpacedPath(s) {
		at.Path = path.Clean(s)
		return []Ref{at}
	}
	s = urlPattern.ReplaceAllString(s, " ")
	s = receiverPattern.ReplaceAllString(s, "$1.$2")
	s = memberPattern.ReplaceAllString(s, "$1.$2")
	tokens := tokenPattern.FindAllStringSubmatch(s, -1)
	var refs []Ref
	for _, t := range tokens {
		word, called := strings.TrimRight(t[1], "."), t[3] != ""
		alone := at.Setting == Inline && len(tokens) == 1
		ref := at
		switch {
		case !called && looksLikePath(word):
			ref.Path = path.Clean(strings.ReplaceAll(word, `\`, "/"))
			ref.At, _ = strconv.Atoi(t[2]) // 0 without a line
			refs = append(refs, ref)
		case symbolPattern.MatchString(word):
			dotted := at.Setting != Prose && strings.Contains(word, ".")
			if !alone && !called && !dotted && !compound(word) {
				continue
			}
			parts := strings.Split(word, ".")
			for i, name := range parts {
				ref.Qualifier, ref.Name, ref.Called = ref.Name, name, called && i == len(parts)-1
				// A plain word before a dot is a variable or a package.
				if !plain(name) || len(name) > 1 && i == len(parts)-1 {
					refs = append(refs, ref)
				}
			}
		}
	}
	return refs
}

func looksLikePath(word string) bool {
	if strings.Trim(word, `./\`) == "" {
		return false
	}
	return strings.ContainsAny(word, `/\`) || word[0] == '.' || knownFile(word)
}

var spacedPathPattern = lazy.New(`^[\pL\pN_/-]+( [\pL\pN_][\pL\pN_/-]*)+\.\w+$`)

// looksLikeSpacedPath reports whether a whole code span is one path with spaces in it.
func looksLikeSpacedPath(s string) bool { return spacedPathPattern.MatchString(s) && knownFile(s) }

var compoundPattern = lazy.New(`[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z]`)

// compound reports whether name joins several words, as in camelCase or
// snake_case. Such a name is unlikely to be English or to match by chance.
func compound(name string) bool { return compoundPattern.MatchString(name) }

// plain reports whether name is one lower-case word.
func plain(name string) bool { return !compound(name) && name == strings.ToLower(name) }
