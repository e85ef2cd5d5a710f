package page

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"deliberate/internal/journal"
)

// A turn is one attempt at an answer.
type turn struct {
	*journal.Answer
	Number     int // from 1, in the order of the journal
	Seat, Step string
	Words      string // the reply, if no answer could be read from it
	Calls      int    // of tools, since the seat's last attempt
}

// Turns returns all that the seats answered. Prompts and tool results hold code
// that nobody cited, and are left out.
func (v *view) Turns() (turns []turn) {
	words, calls := map[string]string{}, map[string]int{}
	for _, e := range v.Log.Entries {
		switch {
		case e.Reply != nil && e.Key != "":
			words[e.Seat] = e.Reply.Message.Text
			calls[e.Seat] += len(e.Reply.Message.Calls)
		case e.Answer != nil:
			turns = append(turns, turn{e.Answer, len(turns) + 1, e.Seat, step(e.Key, e.Seat), words[e.Seat], calls[e.Seat]})
			words[e.Seat], calls[e.Seat] = "", 0
		}
	}
	return turns
}

var (
	numbered = regexp.MustCompile(`^([rix])(\d+)$`)
	counted  = map[string]string{"r": "round", "i": "iteration", "x": "exchange"}
)

// step words a request's key without its seat: "r2/codebase" is "round 2".
func step(key, seat string) string {
	parts := slices.DeleteFunc(strings.Split(key, "/"), func(part string) bool { return part == seat })
	for i, part := range parts {
		if m := numbered.FindStringSubmatch(part); m != nil {
			parts[i] = counted[m[1]] + " " + m[2]
		}
	}
	return cmp.Or(strings.Join(parts, ": "), key)
}

// A node is a JSON value, with its fields in the order written.
type node struct {
	Name, Text   string
	Fields, List []node
}

// Said returns the answer as a tree.
func (t turn) Said() node { return nodeOf("", gjson.ParseBytes(t.Body)) }

func nodeOf(name string, value gjson.Result) node {
	n := node{Name: name}
	if value.Type != gjson.JSON {
		n.Text = value.String()
		return n
	}
	for key, child := range value.ForEach {
		if value.IsArray() {
			n.List = append(n.List, nodeOf(name, child))
		} else {
			n.Fields = append(n.Fields, nodeOf(key.String(), child))
		}
	}
	return n
}

// Label returns the field's name in words.
func (n node) Label() string { return strings.ReplaceAll(n.Name, "_", " ") }

// Exact reports whether the node is text from a file, in which every blank counts.
func (n node) Exact() bool {
	return slices.Contains([]string{"before", "after", "at", "quote", "absent", "plan"}, n.Name)
}

// field returns the named field, or the zero node.
func (n node) field(name string) node {
	if i := slices.IndexFunc(n.Fields, func(f node) bool { return f.Name == name }); i >= 0 {
		return n.Fields[i]
	}
	return node{}
}

// all yields n and every node below it.
func (n node) all(yield func(node) bool) {
	for queue := []node{n}; len(queue) > 0 && yield(queue[0]); {
		queue = append(append(queue[1:], queue[0].Fields...), queue[0].List...)
	}
}
