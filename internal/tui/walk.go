package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"deliberate/internal/doc"
	"deliberate/internal/journal"
	"deliberate/internal/run"
)

// Walk puts a run's open choices to the user one at a time, and with edits set
// its changes too. It records nothing: it returns what the user has confirmed,
// which is nothing if they quit or there was nothing to ask.
func (t Terminal) Walk(ctx context.Context, log *journal.Log, edits bool) (journal.Decided, error) {
	w := newWalk(t.Screen, log, edits)
	if len(w.items) == 0 {
		return journal.Decided{}, nil
	}
	err := t.show(ctx, w)
	return w.decided, err
}

// A walk is the model of [Terminal.Walk].
type walk struct {
	Screen
	ballot
	name, text string // of the artifact
	result     *run.Result
	unwritten  bool // the run is over, and the file does not hold its edits

	at     int // the item on screen; one past the last is the review
	window window
	cursor int      // among the options of the item
	ticked []string // those of them that are chosen
	asking bool     // for the reason of a rejection
	reason []rune

	decided journal.Decided
}

func newWalk(s Screen, log *journal.Log, edits bool) *walk {
	stop, artifact := log.Status(), log.Start.Artifact
	w := &walk{Screen: s, ballot: newBallot(log, edits), name: artifact.Path[strings.LastIndexByte(artifact.Path, '/')+1:], text: doc.LF(artifact.Text), result: stop.Result}
	w.unwritten = stop.State == journal.Done && artifact.File != "" && !stop.Applied && (stop.Result.Text != "" || !log.Apply)
	w.turn(0)
	return w
}

func (w *walk) Init() tea.Cmd { return nil }

func (w *walk) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		w.Width, w.Height = msg.Width, msg.Height
	case tea.MouseWheelMsg:
		w.window.scroll(msg)
	case tea.PasteMsg:
		if w.asking {
			w.reason = append(w.reason, []rune(doc.OneLine(msg.Content))...)
		}
	case tea.KeyPressMsg:
		cmd = w.press(msg)
	}
	w.layOut()
	return w, cmd
}

func (w *walk) press(msg tea.KeyPressMsg) tea.Cmd {
	key, reviewing := msg.String(), w.at == len(w.items)
	switch {
	case key == "ctrl+c":
		return tea.Quit
	case w.asking:
		return w.edit(msg)
	case key == "q" || key == "esc":
		if reviewing || len(w.decisions()) == 0 {
			return tea.Quit
		}
		w.turn(len(w.items)) // so that one slip does not throw the answers away
	case key == "left" || key == "shift+tab":
		w.turn(w.at - 1)
	case key == "right" || key == "tab" || key == "s":
		w.turn(w.at + 1)
	case reviewing && (key == "enter" || key == "w" && w.unwritten):
		w.decided = journal.Decided{Decisions: w.decisions(), Apply: key == "w"}
		return tea.Quit
	case !reviewing && w.items[w.at].picks():
		return w.pick(msg)
	case !reviewing && key == "y":
		return w.answer(run.Accept, "")
	case !reviewing && key == "n":
		w.asking, w.reason = true, []rune(w.marks[w.items[w.at].id].Because)
	default:
		w.window.scroll(msg)
	}
	return nil
}

// edit takes a key while the reason is being typed.
func (w *walk) edit(msg tea.KeyPressMsg) tea.Cmd {
	switch msg.String() {
	case "enter":
		return w.answer(run.Reject, strings.TrimSpace(string(w.reason)))
	case "esc":
		w.asking = false
	case "backspace":
		w.reason = w.reason[:max(0, len(w.reason)-1)]
	case "ctrl+w":
		text := strings.TrimRight(string(w.reason), " ")
		w.reason = []rune(text[:strings.LastIndexByte(text, ' ')+1])
	case "ctrl+u":
		w.reason = nil
	default:
		w.reason = append(w.reason, []rune(msg.Text)...)
	}
	return nil
}

// pick takes a key at a list of options.
func (w *walk) pick(msg tea.KeyPressMsg) tea.Cmd {
	c := w.items[w.at].choice
	options := listed(c)
	switch key, option := msg.String(), options[w.cursor]; {
	case key == "up" || key == "k":
		w.cursor = max(w.cursor-1, 0)
		w.follow()
	case key == "down" || key == "j":
		w.cursor = min(w.cursor+1, len(options)-1)
		w.follow()
	case key == "enter" && !c.Several:
		return w.answer(option, "")
	case key == "enter" && len(w.ticked) > 0:
		return w.answer(strings.Join(w.ticked, ","), "")
	case key == "space" && slices.Contains(w.ticked, option):
		w.ticked = slices.DeleteFunc(w.ticked, func(o string) bool { return o == option })
	case key == "space" && c.Several:
		w.ticked = append(w.ticked, option)
	default:
		w.window.scroll(msg)
	}
	return nil
}

// listed returns the options to show. Where accept stands for some of the
// others, those are ticked in its place.
func listed(c *run.Choice) []string {
	return slices.DeleteFunc(slices.Clone(c.Options), func(o string) bool { return o == run.Accept && len(c.Proposed) > 0 })
}

// answer marks the item and goes on. A lone choice needs no review.
func (w *walk) answer(option, because string) tea.Cmd {
	it := w.items[w.at]
	w.mark(it, option, because)
	if len(w.items) == 1 && it.choice != nil {
		w.decided.Decisions = w.decisions()
		return tea.Quit
	}
	w.turn(w.at + 1)
	return nil
}

func (w *walk) turn(to int) {
	w.at, w.window.top, w.cursor, w.ticked, w.asking = max(0, min(to, len(w.items))), 0, 0, nil, false
	if w.at < len(w.items) && w.items[w.at].picks() {
		w.ticked = slices.Clone(w.items[w.at].choice.Proposed)
	}
	w.layOut()
}
