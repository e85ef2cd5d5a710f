package tool

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"deliberate/internal/repo"
	"deliberate/internal/repo/repotest"
	"deliberate/internal/seat"
)

func view(t *testing.T, files map[string]string) *repo.View {
	return repotest.New(t, files).View(repo.Territory{Others: []string{"web"}})
}

var small = map[string]string{
	"README.md": "", "api/a.go": "one\r\nTwo\r\n\r\nfour two\r\n", "api/db/b.sql": "two", "api/db/c.sql": "three",
	"web/hidden.ts": "two", ".env": "two",
}

func call(t *testing.T, v *repo.View, name, args string) (seat.ToolResult, []repo.Span) {
	t.Helper()
	result, shown := (&Kit{Allowed: Reading}).Run(t.Context(), v, seat.ToolCall{ID: "1", Name: name, Args: args})
	if result.ID != "1" || result.Name != name || result.Text == "" || len(result.Text) > pageSize+50 || !utf8.ValidString(result.Text) {
		t.Fatalf("%s %.100s: malformed result of %d bytes: %.200v", name, args, len(result.Text), result)
	}
	return result, shown
}

func TestSpecsAreOrderedAndRequireOnlyWhatTheyDescribe(t *testing.T) {
	var names []string
	for _, spec := range Specs(Reading) {
		names = append(names, spec.Name)
		var schema struct {
			Properties map[string]any
			Required   []string
		}
		if err := json.Unmarshal(spec.Schema, &schema); err != nil || schema.Properties[schema.Required[0]] == nil {
			t.Errorf("%s: %v in %s", spec.Name, err, spec.Schema)
		}
	}
	if want := []string{"read", "grep", "find", "ls", "symbol"}; !slices.Equal(names, want) {
		t.Errorf("tools are %v, want %v", names, want)
	}
}

func TestSpansAreExactlyTheLinesShown(t *testing.T) {
	v := view(t, small)
	for _, c := range []struct{ name, args, text, shown string }{
		{"read", `{"files":["api\\a.go:2-3","README.md","../x","api/db/b.sql"]}`,
			"api/a.go:2-3\n2|Two\n3|\n\n[README.md is empty]\n[refused: ../x: " + repo.ErrEscapes.Error() + "]\napi/db/b.sql:1\n1|two\n\n",
			"[{api/a.go 2 3} {api/db/b.sql 1 1}]"},
		{"read", `{"files":["api/a.go:4-","api/a.go:1"]}`, "api/a.go:4\n4|four two\n\napi/a.go:1\n1|one\n\n", "[{api/a.go 4 4} {api/a.go 1 1}]"},
		{"grep", `{"pattern":"two$","ignore_case":true}`, "api/a.go\n2|Two\n4|four two\napi/db/b.sql\n1|two\n", "[{api/a.go 2 2} {api/a.go 4 4} {api/db/b.sql 1 1}]"},
		{"grep", `{"pattern":"five","path":null}`, "[no matches; other seats' territories were not searched]\n", "[]"},
		{"find", `{"pattern":"*.{sql,ts}"}`, "api/db/b.sql\napi/db/c.sql\n", "[]"},
		{"find", `{"pattern":"readme"}`, "README.md\n", "[]"},
		{"ls", ``, "README.md (0 B)\napi/ (3 files)\n", "[]"},
		{"ls", `{"path":"api/"}`, "api/a.go (22 B)\napi/db/ (2 files)\n", "[]"},
	} {
		if result, shown := call(t, v, c.name, c.args); result.Failed || result.Text != c.text || fmt.Sprint(shown) != c.shown {
			t.Errorf("%s %s: got %q showing %v, want %q showing %s", c.name, c.args, result.Text, shown, c.text, c.shown)
		}
	}
}

func TestARefusalOrABadCallFailsWithItsReason(t *testing.T) {
	v := view(t, small)
	for _, c := range [][3]string{
		{"bash", `{}`, "no tool"},
		{"read", `{"files":`, "not one JSON object"},
		{"read", `{"path":"api/a.go"}`, `"path" is unknown`},
		{"read", `{"files":"api/a.go"}`, "cannot be a JSON string"},
		{"read", `{}`, "files is empty"},
		{"read", `{"files":[".env","web/hidden.ts"]}`, "territory"},
		{"read", `{"files":["api/a.go:9"]}`, "ends at line 4"},
		{"read", `{"files":["api/a.go:3-2"]}`, "upwards"},
		{"grep", `{"pattern":"call("}`, "missing closing )"},
		{"grep", `{"pattern":"two","path":"web"}`, "territory"},
		{"grep", `{"pattern":"two","offset":-1}`, "negative"},
		{"grep", `{"pattern":"two","offset":7}`, "past the end"},
		{"find", `{"pattern":"*["}`, "not a valid glob"},
		{"ls", `{"path":"/"}`, "absolute"},
	} {
		if result, shown := call(t, v, c[0], c[1]); !result.Failed || !strings.Contains(result.Text, c[2]) || shown != nil {
			t.Errorf("%s %s: got %+v showing %v, want a failure with %q", c[0], c[1], result, shown, c[2])
		}
	}
}

func TestFollowingThePagesShowsEverythingOnce(t *testing.T) {
	const count = 300
	files := map[string]string{}
	for i := range count {
		item := fmt.Sprintf("item%03d%s", i, strings.Repeat("x", 120))
		files["many/"+item] = ""
		files[fmt.Sprint("big", i*2/count)] += item + "\n"
	}
	v := view(t, files)
	item, paged := regexp.MustCompile(`item\d+`), regexp.MustCompile(`\[paged: .*(?:offset (\d+) for more|read (.*))\]`)
	for name, args := range map[string]map[string]any{
		"read": {"files": []string{"big0", "big1"}}, "grep": {"pattern": "item"}, "find": {"pattern": "item"}, "ls": {"path": "many"},
	} {
		var seen []string
		pages, lines := 0, 0
		for more := true; more; pages++ {
			encoded, _ := json.Marshal(args)
			result, shown := call(t, v, name, string(encoded))
			seen = append(seen, item.FindAllString(result.Text, -1)...)
			for _, s := range shown {
				lines += s.To - s.From + 1
			}
			switch m := paged.FindStringSubmatch(result.Text); {
			case m == nil:
				more = false
			case m[1] != "":
				args["offset"] = json.Number(m[1])
			default:
				args["files"] = strings.Split(m[2], ", ")
			}
		}
		if pages < 2 || len(seen) != count || !slices.IsSorted(seen) || len(slices.Compact(seen)) != count || lines != map[string]int{"read": count, "grep": count}[name] {
			t.Errorf("%s: %d items and %d shown lines in %d pages", name, len(seen), lines, pages)
		}
	}
}

func TestNothingIsLeftOutInSilence(t *testing.T) {
	v := view(t, map[string]string{"min.js": strings.Repeat("世", 50_000) + "needle", "dump.sql": strings.Repeat("x", repo.MaxFileSize+1)})
	if result, _ := call(t, v, "read", `{"files":["min.js"]}`); !strings.Contains(result.Text, "bytes cut]") {
		t.Errorf("read: %.100q", result.Text)
	}
	result, _ := call(t, v, "grep", `{"pattern":"needle"}`)
	for _, want := range []string{"bytes cut]", "needle", "too large to search: dump.sql"} {
		if !strings.Contains(result.Text, want) {
			t.Errorf("grep: no %q in %q", want, result.Text)
		}
	}
}
