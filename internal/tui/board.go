package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/journal"
	"deliberate/internal/run"
)

// A board is the model of the live view.
type board struct {
	Screen
	protocol string
	budget   journal.Budget
	order    []journal.Seat
	stop     tea.Cmd

	step    string
	seats   []*chair // those that have been asked anything, in the run's order
	votes   map[string]run.Vote
	checked evidence.Verdicts
	spend   journal.Spend
	elapsed time.Duration
	now     time.Time
	ended   bool
}

// ended empties the view, and ends its program.
type ended struct{}

const (
	frameTime = 100 * time.Millisecond
	// recentChecks is how many citations the view lists, if it has room.
	recentChecks = 5
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

func newBoard(s Screen, log *journal.Log) *board {
	b := &board{Screen: s, protocol: log.Start.Protocol, budget: log.Start.Settings.Budget, order: log.Start.Seats, elapsed: log.Elapsed}
	for _, e := range log.Entries {
		b.add(e)
	}
	return b
}

func (b *board) Init() tea.Cmd { return tea.Tick(frameTime, func(t time.Time) tea.Msg { return t }) }

func (b *board) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case journal.Entry:
		b.add(msg)
	case map[string]run.Vote:
		b.votes = msg
	case time.Time:
		b.elapsed, b.now = b.elapsed+msg.Sub(cmp.Or(b.now, msg)), msg
		return b, b.Init()
	case tea.WindowSizeMsg:
		b.Width, b.Height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		return b, map[string]tea.Cmd{"ctrl+c": b.stop, "ctrl+z": tea.Suspend}[msg.String()]
	case ended:
		b.ended = true
		return b, tea.Quit
	}
	return b, nil
}

func (b *board) add(e journal.Entry) {
	switch {
	case e.Settings != nil:
		b.budget = e.Settings.Budget
	case e.Reply != nil:
		b.spend = b.spend.Plus(e.Reply.Spend)
	case e.Fault != nil:
		b.spend = b.spend.Plus(e.Fault.Spend)
	case e.Answer != nil:
		for _, v := range e.Answer.Evidence {
			if !slices.Contains(b.checked, v) {
				b.checked = append(b.checked, v)
			}
		}
	case e.Stop != nil:
		for _, c := range b.seats {
			c.rest()
		}
	}
	if e.Key != "" {
		b.step = run.StepOf(e.Key, e.Seat)
		b.chair(e.Seat).add(e, b.elapsed)
	}
}

func (b *board) chair(name string) *chair {
	if i := slices.IndexFunc(b.seats, func(c *chair) bool { return c.name == name }); i >= 0 {
		return b.seats[i]
	}
	c := &chair{name: name, rank: slices.IndexFunc(b.order, func(s journal.Seat) bool { return s.Name == name })}
	b.seats = append(b.seats, c)
	slices.SortStableFunc(b.seats, func(x, y *chair) int { return x.rank - y.rank })
	return c
}

// View stays a line short of the window. Seats at work come first for room,
// then the other seats, and then the evidence.
func (b *board) View() tea.View {
	if b.ended {
		return tea.NewView("")
	}
	p := b.page()
	p.line()
	title := []span{(accent + bold).of(b.protocol), plain.of(" · "), bold.of(cmp.Or(b.step, "reaching the models"))}
	if meter := b.meter(); widthOf(title...)+widthOf(meter...)+2 <= p.Width {
		p.between(title, meter)
	} else {
		p.line(title...)
		p.line(meter...)
	}
	p.rule("")
	room := func() int { return b.Height - len(p.lines) - 3 }
	seats := slices.Clone(b.seats)
	for len(seats) > max(1, room()) {
		idle := max(0, slices.IndexFunc(seats, func(c *chair) bool { return !c.busy }))
		seats = slices.Delete(seats, idle, idle+1)
	}
	b.drawSeats(p, seats)
	if n := min(len(b.checked), recentChecks, room()-2); n > 0 {
		p.gap()
		p.line(b.evidence())
		for _, v := range b.checked[len(b.checked)-n:] {
			if v.Holds() {
				p.line(green.of("  ✓ "), cyan.of(v.Brief()), faint.of("  "+doc.OneLine(v.Quote)))
			} else {
				p.line(red.of("  ✗ "), cyan.of(v.Place()), faint.of("  "+v.Problem))
			}
		}
	}
	p.gap()
	p.line(bold.of("ctrl-c"), faint.of(" stops; every answer so far is saved"))
	return tea.NewView(strings.Join(p.lines[:min(len(p.lines), max(1, b.Height-1))], "\n"))
}

func (b *board) drawSeats(p *page, seats []*chair) {
	var names, votes int
	for _, c := range seats {
		names, votes = max(names, widthOf(plain.of(c.name))), max(votes, widthOf(plain.of(b.votes[c.name].Words)))
	}
	for _, c := range seats {
		mark, vote := faint.of("· "), b.votes[c.name]
		ballot := yellow.of(vote.Words)
		if vote.Agrees {
			mark, ballot.style = green.of("✓ "), green
		}
		row := []span{mark, pad(bold.of(c.name), names+2), pad(ballot, votes+min(votes, 2))}
		if c.busy {
			row[0] = accent.f("%c ", spinner[int(b.elapsed/frameTime)%len(spinner)])
			row = append(row, faint.f("%s ", (b.elapsed-c.since).Truncate(time.Second)))
		}
		p.line(append(row, c.doing)...)
	}
}

// meter gives the time, and the spend against whichever limit is nearer.
func (b *board) meter() []span {
	tokens := b.spend.Usage.Total()
	text, share := plain.f("%s tokens", humanize.Comma(int64(tokens))), -1.0
	if b.budget.Tokens > 0 {
		text.text, share = humanize.Comma(int64(tokens))+" of "+humanize.Comma(int64(b.budget.Tokens))+" tokens", float64(tokens)/float64(b.budget.Tokens)
	}
	if dollars := b.spend.Dollars; b.budget.Dollars > 0 && !b.spend.Unpriced && dollars/b.budget.Dollars > share {
		text, share = plain.f("$%.2f of $%.2f", dollars, b.budget.Dollars), dollars/b.budget.Dollars
	}
	spans := []span{plain.of(b.elapsed.Truncate(time.Second).String()), faint.of(" · "), text}
	if share < 0 {
		return spans
	}
	const cells, nearly = 10, 0.8
	full, colour := min(cells, int(share*cells+0.5)), green
	if share >= nearly {
		colour = yellow
	}
	return append(spans, colour.of(" "+strings.Repeat("▰", full)), faint.of(strings.Repeat("▱", cells-full)))
}

func (b *board) evidence() span {
	failed := len(slices.DeleteFunc(slices.Clone(b.checked), evidence.Verdict.Holds))
	if failed > 0 {
		return faint.f("  %s checked, %d refused", doc.Count(len(b.checked), "citation"), failed)
	}
	return faint.f("  %s checked", doc.Count(len(b.checked), "citation"))
}

// closing returns what stays on screen once the view has gone.
func (b *board) closing() string {
	p := b.column()
	p.line()
	for _, c := range b.seats {
		c.rest()
	}
	b.drawSeats(p, b.seats)
	if len(b.checked) > 0 {
		p.line(b.evidence())
	}
	p.gap()
	return p.String()
}
