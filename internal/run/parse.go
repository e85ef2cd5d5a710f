package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/invopop/jsonschema"
)

var (
	// opening matches either end of a reasoning block, or the start of a JSON object.
	opening = regexp.MustCompile(`</?(think|thinking|reasoning)>|\{\s*(?:["']|//|$)`)
	schemas sync.Map // reflect.Type to json.RawMessage
)

// SchemaOf returns the JSON Schema of T. Fields without omitempty are required,
// and jsonschema tags add descriptions and enums.
func SchemaOf[T any]() json.RawMessage {
	t := reflect.TypeFor[T]()
	if schema, ok := schemas.Load(t); ok {
		return schema.(json.RawMessage)
	}
	s := (&jsonschema.Reflector{Anonymous: true, DoNotReference: true}).ReflectFromType(t)
	s.Version = ""
	schema, err := json.Marshal(s)
	if err != nil {
		panic(fmt.Sprintf("schema of %s: %v", t, err))
	}
	schemas.Store(t, json.RawMessage(schema))
	return schema
}

// parse returns the answer in a seat's text. An unknown field is refused, since
// a misspelt one would otherwise lose its content in silence.
func parse[T any](text string) (json.RawMessage, error) {
	object := lastObject(text)
	if object == "" {
		return nil, errors.New("the answer holds no JSON object")
	}
	var body bytes.Buffer
	if err := json.Compact(&body, []byte(object)); err != nil {
		return nil, fmt.Errorf("the answer is not valid JSON: %w", err)
	}
	decoder := json.NewDecoder(strings.NewReader(object))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(new(T))
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("the answer does not fit the schema: %s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	if err != nil {
		return nil, fmt.Errorf("the answer does not fit the schema: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return body.Bytes(), nil
}

// lastObject returns the last top-level object outside reasoning blocks, valid
// or not. What stands before it is a preamble, an echoed template or a draft,
// and never stands in for a broken answer.
func lastObject(text string) (object string) {
	for {
		at := opening.FindStringSubmatchIndex(text)
		switch {
		case at == nil:
			return object
		case strings.HasPrefix(text[at[0]:], "</"): // some chat templates open the block themselves
			object, text = "", text[at[1]:]
		case at[2] >= 0:
			_, text, _ = strings.Cut(text[at[1]:], "</"+text[at[2]:at[3]]+">")
		default:
			end := at[0] + objectLen(text[at[0]:])
			object, text = text[at[0]:end], text[end:]
		}
	}
}

// objectLen returns the length of the object that opens text, or of all of text
// if it never closes.
func objectLen(text string) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && c == '{':
			depth++
		case !quoted && c == '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// Blank reports whether a field of an answer says nothing.
func Blank(s string) bool { return strings.TrimSpace(s) == "" }
