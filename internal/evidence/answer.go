package evidence

import (
	"bytes"
	"encoding/json"
	"strings"
)

// In returns the distinct citations in every "evidence" array of an answer, in
// the order written. Invalid JSON has none.
//
// They are the ones that encoding/json gives a protocol, even from an answer
// that repeats a key or changes its case.
func In(answerJSON []byte) []Citation {
	if !json.Valid(answerJSON) {
		return nil
	}
	dec := json.NewDecoder(bytes.NewReader(answerJSON))
	dec.UseNumber()
	var root value
	root.decode(dec)
	var distinct []Citation
	seen := map[Citation]bool{}
	root.each(func(c Citation) {
		if !seen[c] {
			seen[c] = true
			distinct = append(distinct, c)
		}
	})
	return distinct
}

// A value stands in for the struct or slice that a protocol would decode into.
// As there, a repeated key is decoded over what the earlier one left.
type value struct {
	evidence []Citation
	fields   map[string]*value
	children []*value // fields in order of appearance, or elements
	length   int      // how many children count; a slice keeps the rest as capacity
}

// decode reads one value from JSON that is known to be valid.
func (v *value) decode(dec *json.Decoder) {
	switch token, _ := dec.Token(); token {
	case json.Delim('{'):
		for dec.More() {
			token, _ := dec.Token()
			key, _ := token.(string)
			if !strings.EqualFold(key, "evidence") {
				v.field(key).decode(dec)
			} else if list := v.field(key); dec.Decode(&list.evidence) != nil {
				list.evidence = nil // of some other type
			}
		}
	case json.Delim('['):
		v.fields = nil
		for v.length = 0; dec.More(); v.length++ {
			if v.length == len(v.children) {
				v.children = append(v.children, new(value))
			}
			v.children[v.length].decode(dec)
		}
		if v.length == 0 {
			v.children = nil
		}
	case nil:
		if v.fields == nil { // null empties a slice, and leaves a struct alone
			*v = value{}
		}
		return
	default:
		return
	}
	_, _ = dec.Token() // the closing bracket
}

func (v *value) field(key string) *value {
	key = strings.ToLower(strings.ToUpper(key)) // both ways, to fold ſ and the Kelvin sign
	if v.fields == nil {
		*v = value{fields: map[string]*value{}}
	}
	if v.fields[key] == nil {
		v.fields[key] = new(value)
		v.children = append(v.children, v.fields[key])
		v.length++
	}
	return v.fields[key]
}

func (v *value) each(visit func(Citation)) {
	for _, c := range v.evidence {
		visit(c)
	}
	for _, child := range v.children[:v.length] {
		child.each(visit)
	}
}
