package agent

import (
	"fmt"
	"strings"

	"deliberate/internal/seat"
)

// plainSystem stands in for an empty system prompt, which would bring back the
// agent's own.
const plainSystem = "Answer each request as it asks."

// request words a message for an agent. Like every prompt it starts with words
// of ours, because agents take a leading / for a command.
func request(msg seat.Message) string { return "A request follows.\n\n" + msg.Text }

// recount words a whole conversation for an agent that has seen none of it. The
// mark, which no author but this seat can know, tells our headings from their text.
func recount(messages []seat.Message, mark string) string {
	if len(messages) == 1 {
		return request(messages[0])
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Here is our conversation so far, each part under a line that starts with %s.", mark)
	part := func(heading, text string) {
		if text != "" {
			fmt.Fprintf(&b, "\n\n%s %s:\n%s", mark, heading, text)
		}
	}
	for _, msg := range messages {
		for _, result := range msg.Results {
			part("The tool "+result.Name+" returned", result.Text)
		}
		if msg.Role == seat.User {
			part("You were told", msg.Text)
		} else {
			part("You said", msg.Text)
		}
		for _, call := range msg.Calls {
			part("You called the tool "+call.Name, call.Args)
		}
	}
	part("Now", "Go on from there, and answer the last request.")
	return b.String()
}
