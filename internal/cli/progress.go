package cli

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"

	"deliberate/internal/doc"
	"deliberate/internal/engine"
	"deliberate/internal/journal"
	"deliberate/internal/roster"
)

// progress prints plain lines about a run as it goes.
type progress struct {
	*printer
	noted sync.Map // models whose note has been shown

	// The present step of a local model's set-up.
	label  string
	bar    *progressbar.ProgressBar
	tenths int64
}

func (p *progress) entry(e journal.Entry) {
	switch {
	case e.Sent != nil && len(e.Sent.Message.Results) == 0:
		p.Line("%s: working on %s", e.Seat, strings.TrimSuffix(e.Key, "/"+e.Seat))
	case e.Reply != nil && len(e.Reply.Message.Calls) > 0:
		var calls []string
		for _, c := range e.Reply.Message.Calls {
			calls = append(calls, c.Name+" "+c.Args)
		}
		p.Line("%s: %s", e.Seat, doc.Clip(doc.OneLine(strings.Join(calls, ", ")), 100))
	case e.Fault != nil && e.Fault.Wait > 0:
		p.Line("%s: %s; trying again in %s", e.Seat, e.Fault.Kind, e.Fault.Wait.Round(100*time.Millisecond))
	case e.Answer != nil && len(e.Answer.Problems) > 0 && !e.Answer.Host:
		p.Line("%s: refused for %s; the first: %s", e.Seat, doc.Count(len(e.Answer.Problems), "problem"),
			doc.Clip(doc.OneLine(e.Answer.Problems[0]), 120))
	}
}

// connect is the roster's Connect, which also says when a model is not the one expected.
func (p *progress) connect(r *roster.Roster) func(context.Context, string) (engine.Model, error) {
	return func(ctx context.Context, name string) (engine.Model, error) {
		m, err := r.Connect(ctx, name)
		if _, seen := p.noted.LoadOrStore(name, true); !seen {
			if name == roster.Local {
				p.endStep()
			}
			if m.Note != "" {
				p.Line("%s", m.Note)
			}
		}
		return m, err
	}
}

// setUp shows a bar in a terminal, and elsewhere a line for each tenth.
func (p *progress) setUp(label string, done, total int64) {
	if label != p.label {
		p.endStep()
		p.label = label
		p.Line("%s", label)
	}
	switch {
	case total == 0:
	case isTerminal(p.file):
		if p.bar == nil {
			p.bar = progressbar.DefaultBytes(total, " ")
		}
		_ = p.bar.Set64(done) // a bar that cannot be drawn harms nothing
	case 10*done/total > p.tenths:
		p.tenths = 10 * done / total
		p.Line("  [%-10s] %s", strings.Repeat("#", int(p.tenths)),
			fmt.Sprint(humanize.Bytes(uint64(done)), " of ", humanize.Bytes(uint64(total))))
	}
}

func (p *progress) endStep() {
	if p.bar != nil && !p.bar.IsFinished() {
		_ = p.bar.Exit()
	}
	p.bar, p.tenths = nil, 0
}
