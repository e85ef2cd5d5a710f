package ground

import (
	"slices"
	"strings"

	"deliberate/internal/ground/lazy"
)

// Each pattern matches an unindented line and captures the declared name.
const modifiers = `^(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|abstract|sealed|open|override|virtual|partial|data|case|async|suspend|unsafe|extern|inline|local|readonly|const|typedef)\s+)*`

var (
	typeLine     = lazy.New(modifiers + `(?:(?:class|interface|struct|enum|union|trait|object|record|module|defmodule|protocol|extension|type|message|service|model)\s+|impl(?:<[^>]*>)?\s+(?:\S+\s+for\s+)?)(?:class\s+)?(?:\w+\.)*([A-Za-z_]\w*)\s*(?:$|[^\w\s*;]|extends|implements|do|where)`)
	functionLine = lazy.New(modifiers + `(?:function\*?|func|fun|fn|defp?|sub|rpc)\s+(?:\w+[.:])*([\w$]+)`)
	variableLine = lazy.New(modifiers + `(?:const|let|var|val|static)\s+(?:mut\s+)?([\w$]+)\s*[:=]`)
	assignLine   = lazy.New(`^([A-Za-z_]\w*)\s*(?::[^=]+)?=[^=]`)
	methodLine   = lazy.New(modifiers + `(?:[gs]et\s+)?#?([\w$]+)\s*(?:<[^>]*>)?\((?:[^()'"]*\)\s*(?::[^{]+)?\{.*)?$`)
	typedLine    = lazy.New(`^(?:[\w<>\[\],.?:*&]+[\s*&]+)+(?:\w+::)*(\w+)\s*\([^;]*(?:\{.*)?$`)
	fieldLine    = lazy.New(`^(?:public|private|protected)\s[^(=]*?(\w+)\s*(?:[;=]|\{ get)`)
	macroLine    = lazy.New(`^#\s*define\s+(\w+)`)
	shellLine    = lazy.New(`^([\w-]+)\s*\(\)`)
	tableLine    = lazy.New(`(?i)^create\s+(?:or\s+replace\s+)?(?:table|view|function|type)\s+(?:if\s+not\s+exists\s+)?(?:\w+\.)?"?(\w+)`)

	statementLine = lazy.New(`^(?:if|else|for|foreach|while|switch|catch|return|throw|new|await|using|namespace|import)\b`)
	commentLine   = lazy.New(`^(?://|/\*|\*(?:[ /]|$)|#(?:[ #]|$)|-- )`)
	preambleLine  = lazy.New(commentLine.String() + `|^(?:@|#?\[\w)`) // or an annotation
	closerLine    = lazy.New(`^(?:[)\]{}]|end\b|(?:public|private|protected):)`)
)

// ownPatterns holds the declarations of each language that start with no keyword.
var ownPatterns = map[string][]*lazy.Regexp{
	"script": {methodLine},
	"python": {assignLine},
	"ruby":   {assignLine},
	"jvm":    {typedLine, fieldLine},
	"dotnet": {typedLine, fieldLine},
	"dart":   {typedLine},
	"c":      {typedLine, macroLine},
	"shell":  {shellLine},
	"schema": {tableLine},
}

func patternDefinitions(lang, text string) []Definition {
	patterns := slices.Concat([]*lazy.Regexp{typeLine, functionLine, variableLine}, ownPatterns[lang])
	lines := strings.Split(text, "\n")
	var defs, owners []Definition
	for i := 0; i < len(lines); i++ {
		name, isType := declared(strings.TrimSpace(lines[i]), patterns)
		if name == "" {
			continue
		}
		d := Definition{Name: name, Line: i + 1, From: i + 1, To: blockEnd(lines, i)}
		for d.From > 1 && preambleLine.MatchString(strings.TrimSpace(lines[d.From-2])) {
			d.From--
		}
		if owner, ok := Enclosing(owners, d.Line); ok {
			d.Owner = owner.Name
		}
		defs = append(defs, d)
		if isType {
			owners = append(owners, d)
		} else {
			i = d.To - 1 // what a body declares is local
		}
	}
	return defs
}

func declared(line string, patterns []*lazy.Regexp) (name string, isType bool) {
	if statementLine.MatchString(line) || preambleLine.MatchString(line) {
		return "", false
	}
	for _, p := range patterns {
		if m := p.FindStringSubmatch(line); m != nil {
			return m[1], p == typeLine
		}
	}
	return "", false
}

// blockEnd returns the number of the last line of the block that starts at
// lines[start]: everything indented deeper, and the brackets level with it.
func blockEnd(lines []string, start int) int {
	indent := func(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }
	level, end := indent(lines[start]), start
	for i := start + 1; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		switch depth := indent(lines[i]); {
		case line == "":
		case depth > level, depth == level && closerLine.MatchString(line):
			end = i
		default:
			return end + 1
		}
	}
	return end + 1
}
