package tui

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"
)

// Page shows Markdown, rendered, until the user leaves. A warning stays in sight above it.
func (t Terminal) Page(ctx context.Context, name, markdown, warning string) error {
	p := &pager{name: name, markdown: markdown, warning: warning}
	p.resize(t.Screen)
	return t.show(ctx, p)
}

// A pager is the model of [Terminal.Page].
type pager struct {
	Screen
	name, markdown, warning string
	window                  window
}

func (m *pager) Init() tea.Cmd { return nil }

func (m *pager) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.resize(Screen{msg.Width, msg.Height, m.Plain})
	case tea.KeyPressMsg:
		if key := msg.String(); key == "q" || key == "esc" || key == "ctrl+c" {
			return m, tea.Quit
		}
	}
	m.window.scroll(msg)
	return m, nil
}

// resize wraps the text anew, and stays at the same part of it.
func (m *pager) resize(s Screen) {
	if s == m.Screen {
		return
	}
	m.Screen = s
	lines := s.markdown(m.markdown)
	m.window.top = m.window.top * len(lines) / max(1, len(m.window.lines))
	m.window.set(lines, s.Height-len(m.head().lines)-len(m.foot().lines))
}

func (m *pager) View() tea.View { return m.window.view(m.head(), m.foot()) }

func (m *pager) head() *page {
	p := m.page()
	p.line((accent + bold).of(" view "), bold.of(m.name))
	if m.warning != "" {
		p.hang(yellow.of(" ! "), yellow.of(m.warning))
	}
	p.rule("")
	return p
}

func (m *pager) foot() *page {
	p, total := m.page(), len(m.window.lines)
	p.rule(fmt.Sprintf("%d–%d of %d", min(m.window.top+1, total), total-m.window.below(), total))
	p.keys("↑↓", "scroll", "pgup pgdn", "page", "home end", "ends", "q", "quit")
	return p
}
