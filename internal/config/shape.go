package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"deliberate/internal/seat"
)

// A shape checks the decoded JSON at a key such as "plan.model.id". It is
// stricter than encoding/json, which takes null for anything and keys in any
// case, and does not say where an unknown key stands.
type shape func(key string, value any) error

// piFile is the whole of pi's deliberate.json.
var piFile = object(modes(modelObject))

// ownModes checks the modes in our own file, where a model may also be a name.
func ownModes(_ string, value any) error {
	file, _ := value.(map[string]any)
	shapes := modes(func(key string, value any) error {
		if _, ok := value.(string); ok {
			return word(key, value)
		}
		return modelObject(key, value)
	})
	maps.DeleteFunc(file, func(key string, _ any) bool { return shapes[key] == nil })
	return object(shapes)("", file)
}

func modes(model shape) map[string]shape {
	return map[string]shape{
		Advise: object(map[string]shape{"model": model, "thinking": level, "tools": words}),
		Plan:   object(map[string]shape{"model": model, "thinking": level, "tools": words, "path": word}),
	}
}

var modelObject = object(map[string]shape{"provider": word, "id": word}, "provider", "id")

func object(fields map[string]shape, required ...string) shape {
	return func(key string, value any) error {
		given, ok := value.(map[string]any)
		if !ok {
			return fmt.Errorf("%s must be an object", cmp.Or(key, "the file"))
		}
		for _, name := range slices.Concat(slices.Sorted(maps.Keys(given)), required) {
			at := strings.TrimPrefix(key+"."+name, ".")
			if fields[name] == nil {
				return fmt.Errorf("unknown key %q; the keys there are %s", at, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
			}
			if err := fields[name](at, given[name]); err != nil {
				return err
			}
		}
		return nil
	}
}

func word(key string, value any) error {
	if s, _ := value.(string); strings.TrimSpace(s) == "" {
		return fmt.Errorf("%s must be a string that is not empty", key)
	}
	return nil
}

func words(key string, value any) error {
	list, ok := value.([]any)
	if !ok || slices.ContainsFunc(list, func(v any) bool { _, ok := v.(string); return !ok }) {
		return fmt.Errorf("%s must be a list of strings", key)
	}
	return nil
}

func level(key string, value any) error {
	if err := seat.Thinking(fmt.Sprint(value)).Check(); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}
