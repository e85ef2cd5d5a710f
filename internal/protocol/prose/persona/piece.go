package persona

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"deliberate/internal/doc"
)

// A Piece is what the writer says about a draft. Any of it may be empty.
type Piece struct {
	Type     Phrase `json:"piece_type,omitempty"`
	Audience Phrase `json:"audience,omitempty"`
	Stage    Phrase `json:"stage,omitempty"`
	Goals    Phrase `json:"goals,omitempty"`
}

// String describes the piece, but for its goals.
func (p Piece) String() string {
	return fmt.Sprintf("%s; audience: %s; stage: %s", cmp.Or(p.Type, "type not given"), cmp.Or(p.Audience, "not given"), cmp.Or(p.Stage, "not given"))
}

// ParsePiece reads a .status.yaml. Other tools keep keys of their own there, so
// unknown ones are passed over.
func ParsePiece(text string) (p Piece, err error) {
	err = decode(doc.LF(text), &p)
	return p, err
}

// A Phrase is free text, which YAML may also give as a list.
type Phrase string

// UnmarshalYAML joins the items of a list with semicolons.
func (p *Phrase) UnmarshalYAML(decode func(any) error) error {
	var node ast.Node
	if err := decode(&node); err != nil {
		return err
	}
	texts := make([]string, 1)
	into := any(&texts[0])
	if node.Type() == ast.SequenceType {
		into = &texts
	}
	if decode(into) != nil {
		return &yaml.SyntaxError{Token: node.GetToken(), Message: "expected text or a list of texts; put text that holds a colon in quotes"}
	}
	*p = Phrase(doc.OneLine(strings.Join(texts, "; ")))
	return nil
}

// maxAliases bounds the aliases in a file. Each can multiply its size.
const maxAliases = 8

// decode reads YAML, and reports a fault by its line and cause.
func decode(text string, into any, options ...yaml.DecodeOption) error {
	aliases := slices.DeleteFunc(lexer.Tokenize(text), func(t *token.Token) bool { return t.Type != token.AliasType })
	if len(aliases) > maxAliases {
		return fmt.Errorf("line %d: there are more than %d aliases", aliases[maxAliases].Position.Line, maxAliases)
	}
	err := yaml.UnmarshalWithOptions([]byte(text), into, options...)
	if fault, ok := errors.AsType[yaml.Error](err); ok && fault.GetToken() != nil {
		return fmt.Errorf("line %d: %s", fault.GetToken().Position.Line, fault.GetMessage())
	}
	return err
}
