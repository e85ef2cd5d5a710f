package ground

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// maxListed is how many files or symbols a summary or a question names.
const maxListed = 3

// summary describes a territory, given its files with the most important first.
func (m *Map) summary(files []string) string {
	listed := slices.Clone(first(files, maxListed))
	if more := len(files) - len(listed); more > 0 {
		listed = append(listed, count(more, "more file"))
	}
	return fmt.Sprintf("%s (%s)", series(listed), humanize.Bytes(uint64(m.size(files))))
}

// question returns what only a reader of files can say about the plan.
func (m *Map) question(files []string) string {
	if len(files) == 0 {
		return "Which code would this plan change, and is it as the plan assumes?"
	}
	var names []string
	own := slices.DeleteFunc(slices.Clone(m.symbols), func(s symbol) bool { return s.Path != files[0] })
	// A function or a type makes a better question than a constant.
	for _, s := range best(own, func(s symbol) int { return min(s.To-s.Line, 1) }) {
		if name := "`" + s.String() + "`"; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	lead, listed := files[0], series(first(files, maxListed))
	switch {
	case lead == m.spec:
		return fmt.Sprintf("Which requirements in %s does no step of the plan meet, and which steps does it not ask for?", lead)
	case m.delivery[lead] > 0:
		return fmt.Sprintf("Given %s, can every step of the plan be verified and released as written, in that order?", listed)
	case len(names) > 0:
		return fmt.Sprintf("Is the plan right about %s in %s, and what do its changes break in the code that uses them?",
			series(first(names, maxListed)), lead)
	}
	return fmt.Sprintf("What in %s does the plan contradict or overlook?", listed)
}

func series(items []string) string { return english.WordSeries(items, "and") }

func count(n int, noun string) string { return english.Plural(n, noun, "") }
