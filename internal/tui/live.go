package tui

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"deliberate/internal/journal"
	"deliberate/internal/run"
)

// Live shows a run as it goes, inline. It appears with the first model call, so
// a step that needs none leaves the terminal alone. It is safe for concurrent use.
type Live struct {
	terminal Terminal
	board    *board

	mu      sync.Mutex
	program *tea.Program  // nil until the first call
	done    chan struct{} // closed once the program has ended with err
	err     error
}

// Live returns the view of a run that goes on from log. Ctrl-C calls stop.
func (t Terminal) Live(log *journal.Log, stop func()) *Live {
	l := &Live{terminal: t, board: newBoard(t.Screen, log), done: make(chan struct{})}
	l.board.stop = func() tea.Msg {
		stop()
		return ended{}
	}
	return l
}

// Watch takes the journal's next entry.
func (l *Live) Watch(e journal.Entry) { l.send(e, e.Call != nil) }

// Tally takes the seats' latest votes.
func (l *Live) Tally(votes map[string]run.Vote) { l.send(votes, false) }

func (l *Live) send(msg tea.Msg, appear bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.program != nil {
		l.program.Send(msg)
		return
	}
	l.board.Update(msg)
	if appear {
		// Only Close ends it, so that even an interrupted run has its last frame.
		l.program = l.terminal.program(context.Background(), l.board)
		go func() {
			defer close(l.done)
			_, l.err = l.program.Run()
		}()
	}
}

// Say puts a line of the protocol's account above the view, where it stays.
func (l *Live) Say(line string) {
	p := l.terminal.column()
	p.hang(faint.of("· "), faint.prose(line)...)
	_, _ = io.WriteString(l, p.String()) // progress that cannot be shown harms nothing
}

// Write puts whole lines, which must be safe to print, above the view.
func (l *Live) Write(lines []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-l.done:
	default:
		if l.program != nil {
			l.program.Send(tea.Println(strings.TrimSuffix(string(lines), "\n"))())
			return len(lines), nil
		}
	}
	return l.terminal.Out.Write(lines)
}

// Close gives the terminal back, and leaves on it where each seat stands.
func (l *Live) Close() error {
	if l.program == nil {
		return nil
	}
	l.program.Send(ended{})
	if <-l.done; l.err != nil {
		return fmt.Errorf("show the run: %w", l.err)
	}
	_, err := io.WriteString(l.terminal.Out, l.board.closing())
	return err
}
