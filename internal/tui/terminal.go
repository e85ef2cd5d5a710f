package tui

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
)

// A Terminal is a screen with its streams.
type Terminal struct {
	Screen
	In  io.Reader // nil if there is no keyboard to read
	Out io.Writer
}

// program leaves signals to the caller, whose context they end.
func (t Terminal) program(ctx context.Context, m tea.Model) *tea.Program {
	return tea.NewProgram(m, tea.WithContext(ctx), tea.WithInput(t.In), tea.WithOutput(t.Out),
		tea.WithoutSignalHandler(), tea.WithColorProfile(colorprofile.ANSI))
}

func (t Terminal) show(ctx context.Context, m tea.Model) error {
	if _, err := t.program(ctx, m).Run(); err != nil {
		return fmt.Errorf("use the terminal: %w", err)
	}
	return nil
}

// wheelLines is how far one notch of the mouse wheel scrolls.
const wheelLines = 3

// A window is the part of a long text that is in sight.
type window struct {
	lines       []string
	top, height int
}

// set replaces the text, and keeps the place in it as far as it can.
func (w *window) set(lines []string, height int) {
	w.lines, w.height = lines, max(1, height)
	w.move(0)
}

func (w *window) move(by int) { w.top = max(0, min(w.top+by, len(w.lines)-w.height)) }

// scroll obeys msg if it is the mouse wheel or a key that scrolls.
func (w *window) scroll(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		w.move(map[tea.MouseButton]int{tea.MouseWheelUp: -wheelLines, tea.MouseWheelDown: wheelLines}[msg.Button])
	case tea.KeyPressMsg:
		switch msg.String() {
		case "up", "k":
			w.move(-1)
		case "down", "j":
			w.move(1)
		case "pgup", "b":
			w.move(-w.height)
		case "pgdown", "space":
			w.move(w.height)
		case "home", "g":
			w.move(-len(w.lines))
		case "end", "G":
			w.move(len(w.lines))
		}
	}
}

// below counts the lines that are yet to come.
func (w *window) below() int { return max(0, len(w.lines)-w.top-w.height) }

// view fills the alternate screen with the window between a head and a foot.
func (w *window) view(head, foot *page) tea.View {
	body := make([]string, w.height)
	copy(body, w.lines[w.top:])
	v := tea.NewView(strings.Join(slices.Concat(head.lines, body, foot.lines), "\n"))
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	return v
}

// rule adds a line across the page, with a note near its end.
func (p *page) rule(note string) {
	if note != "" {
		note = " " + note + " ─"
	}
	p.line(faint.of(strings.Repeat("─", max(0, p.Width-widthOf(plain.of(note))))), faint.of(note))
}

// keys adds a legend of alternating keys and meanings, on as many lines as it needs.
func (p *page) keys(pairs ...string) {
	var line []span
	for pair := range slices.Chunk(pairs, 2) {
		entry := []span{bold.of(" " + pair[0]), faint.of(" " + pair[1] + " ")}
		if line != nil && widthOf(line...)+widthOf(entry...) > p.Width {
			p.line(line...)
			line = nil
		}
		line = append(line, entry...)
	}
	p.line(line...)
}
