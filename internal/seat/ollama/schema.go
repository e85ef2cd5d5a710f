package ollama

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// bounds limit the parts of an answer while it is decoded. Left free, a small
// model repeats an item or a sentence until the window is full. Zero is no
// limit, and none may reach 2,000, above which the server builds no grammar.
type bounds struct {
	items int // of an array
	inner int // characters of a string inside an array
	outer int // characters of any other string, which may be a whole document
}

// boundsFor gives a model more room the more parameters it has, and the
// most when their number is unknown.
func boundsFor(parameters float64) bounds {
	switch {
	case parameters == 0, parameters >= 7e9:
		return bounds{items: 32}
	case parameters >= 3e9:
		return bounds{items: 8, inner: 800}
	case parameters >= 1e9:
		return bounds{items: 4, inner: 400, outer: 1900}
	}
	return bounds{items: 2, inner: 160, outer: 600}
}

// tighten adds b to a JSON Schema wherever it sets no limit of its own.
// Properties keep their order, which is the order that the model writes in.
func (b bounds) tighten(schema json.RawMessage) json.RawMessage {
	return json.RawMessage(b.bound(gjson.ParseBytes(schema), b.outer))
}

func (b bounds) bound(schema gjson.Result, chars int) string {
	if !schema.IsObject() {
		return schema.Raw
	}
	members := rewrite(schema, func(keyword string, value gjson.Result) string {
		switch keyword {
		case "items":
			return b.bound(value, b.inner)
		case "properties":
			return object(rewrite(value, func(_ string, property gjson.Result) string { return b.bound(property, chars) }))
		}
		return value.Raw
	})
	limit := func(least, most string, n int) {
		if n > 0 && !schema.Get(most).Exists() {
			members = append(members, `"`+most+`":`+strconv.Itoa(max(n, int(schema.Get(least).Int()))))
		}
	}
	switch kind := schema.Get("type").Str; {
	case kind == "array":
		limit("minItems", "maxItems", b.items)
	case kind == "string" && !schema.Get("enum").Exists():
		limit("minLength", "maxLength", chars)
	}
	return object(members)
}

// rewrite returns an object's members in order, each with the value from f.
func rewrite(obj gjson.Result, f func(key string, value gjson.Result) string) (members []string) {
	for key, value := range obj.ForEach {
		members = append(members, key.Raw+":"+f(key.Str, value))
	}
	return members
}

func object(members []string) string { return "{" + strings.Join(members, ",") + "}" }
