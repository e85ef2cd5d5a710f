package annotate

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type object = map[string]any

// SARIF returns a SARIF 2.1.0 log of one run of the named tool, to be encoded as JSON.
func SARIF(tool string, findings []Finding) any {
	var ids []string
	rules, results := []object{}, []object{}
	for _, f := range findings {
		if !slices.Contains(ids, f.Rule) {
			ids, rules = append(ids, f.Rule), append(rules, object{"id": f.Rule})
		}
		result := object{"ruleId": f.Rule, "ruleIndex": slices.Index(ids, f.Rule), "level": f.Level, "message": object{"text": f.Message}}
		if f.File != "" {
			place := object{"artifactLocation": object{"uri": uri(f.File)}}
			if f.Line > 0 {
				place["region"] = object{"startLine": f.Line}
			}
			result["locations"] = []object{{"physicalLocation": place}}
		}
		results = append(results, result)
	}
	run := object{"tool": object{"driver": object{"name": tool, "rules": rules}}, "results": results}
	return object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{run}}
}

func uri(file string) string {
	u := url.URL{Path: file}
	if strings.HasPrefix(file, "/") || filepath.IsAbs(file) {
		u = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}
	}
	return u.String()
}
