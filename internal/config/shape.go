package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"deliberate/internal/seat"
	"deliberate/internal/tool"
)

// A shape checks the decoded JSON at a key such as "plan.model.id". It is
// stricter than encoding/json, which takes null for anything and keys in any
// case, and does not say where an unknown key stands.
type shape func(key string, value any) error

// piFile is the whole of pi's deliberate.json.
var piFile = object(modes(modelObject))

// ownFile is the whole of the user's config.
func ownFile(key string, value any) error {
	file, _ := value.(map[string]any)
	if version, _ := file["version"].(float64); version > Version {
		return fmt.Errorf("format %v is newer than this release", version)
	}
	model := nameOr(modelObject)
	setting := nameOr(object(map[string]shape{"model": model, "thinking": level, "tools": listOf(oneOf(tool.Reading))}))
	tiers := map[string]shape{}
	for _, name := range Tiers {
		tiers[name] = setting
	}
	fields := modes(model)
	maps.Copy(fields, map[string]shape{
		"version":   amount,
		"model":     word,
		"seats":     mapOf(setting),
		"tiers":     object(tiers),
		"providers": mapOf(object(map[string]shape{"base_url": word, "api_key_env": word}, "base_url")),
		"prices":    mapOf(object(map[string]shape{"input": amount, "output": amount, "cache_read": amount, "cache_write": amount})),
	})
	return object(fields)(key, value)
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

// mapOf is an object whose keys the user chooses.
func mapOf(each shape) shape {
	return func(key string, value any) error {
		given, _ := value.(map[string]any)
		fields := map[string]shape{}
		for name := range given {
			fields[name] = each
		}
		return object(fields)(key, value)
	}
}

func listOf(each shape) shape {
	return func(key string, value any) error {
		list, ok := value.([]any)
		if !ok {
			return fmt.Errorf("%s must be a list", key)
		}
		for i, item := range list {
			if err := each(fmt.Sprintf("%s[%d]", key, i), item); err != nil {
				return err
			}
		}
		return nil
	}
}

// nameOr admits a model's name in place of the longer form.
func nameOr(long shape) shape {
	return func(key string, value any) error {
		if _, ok := value.(string); ok {
			return word(key, value)
		}
		return long(key, value)
	}
}

func oneOf(choices []string) shape {
	return func(key string, value any) error {
		if s, _ := value.(string); !slices.Contains(choices, s) {
			return fmt.Errorf("%s must be one of %s", key, strings.Join(choices, ", "))
		}
		return nil
	}
}

func amount(key string, value any) error {
	if n, ok := value.(float64); !ok || n < 0 {
		return fmt.Errorf("%s must be a number that is not negative", key)
	}
	return nil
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
