package tui

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"deliberate/internal/doc"
	"deliberate/internal/journal"
	"deliberate/internal/seat"
)

// A chair is one seat's row in the live view.
type chair struct {
	name  string
	rank  int
	busy  bool
	since time.Duration // when, in the run's time, it became busy
	doing span
}

func (c *chair) add(e journal.Entry, now time.Duration) {
	switch {
	case e.Call != nil && !c.busy:
		c.busy, c.since, c.doing = true, now, plain.of("thinking")
	case e.Reply != nil && len(e.Reply.Message.Calls) > 0:
		c.doing = plain.of(calls(e.Reply.Message.Calls))
	case e.Fault != nil && e.Fault.Wait > 0:
		c.doing = yellow.f("%s; trying again in %s", e.Fault.Kind, e.Fault.Wait.Round(frameTime))
	case e.Fault != nil:
		c.busy, c.doing = false, red.f("%s", e.Fault.Kind)
	case e.Answer == nil:
	case !e.Answer.Final:
		c.doing = yellow.f("mending %s: %s", doc.Count(len(e.Answer.Problems), "problem"), strings.Join(e.Answer.Problems, "; "))
	case e.Answer.Failure != "" || len(e.Answer.Problems) > 0:
		c.busy, c.doing = false, red.of("gave no sound answer")
	default:
		c.busy, c.doing = false, faint.of("answered")
		if words := gist(gjson.ParseBytes(e.Answer.Body)); words != "" {
			c.doing = faint.of("“" + words + "”")
		}
	}
}

// rest marks a seat whose work was cut short.
func (c *chair) rest() {
	if c.busy {
		c.busy, c.doing = false, faint.of("stopped")
	}
}

// calls words tool calls as each tool's name and the text among its arguments.
func calls(all []seat.ToolCall) string {
	var parts []string
	for _, call := range all {
		parts = append(parts, strings.Join(append([]string{call.Name}, texts(gjson.Parse(call.Args))...), " "))
	}
	return doc.OneLine(strings.Join(parts, " · "))
}

// sentence is the fewest words that make a remark, and not a name or a title.
const sentence = 5

// gist returns an answer's first remark, whatever its schema.
func gist(answer gjson.Result) string {
	for _, text := range texts(answer) {
		if len(strings.Fields(text)) >= sentence {
			return doc.OneLine(text)
		}
	}
	return ""
}

// texts returns the strings in a JSON value, in the order written, apart from evidence.
func texts(v gjson.Result) (all []string) {
	if v.Type == gjson.String {
		return []string{v.Str}
	}
	if v.Type == gjson.JSON {
		for key, child := range v.ForEach {
			if key.Str != "evidence" {
				all = append(all, texts(child)...)
			}
		}
	}
	return all
}
