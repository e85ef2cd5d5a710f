package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"deliberate/internal/doc"
	"deliberate/internal/engine"
	"deliberate/internal/journal"
	"deliberate/internal/report"
)

const (
	// pageSize leaves room for a page's footer under the 25 KB at which hosts cut output.
	pageSize = 23_000
	// hostWait is within every host's patience for one command.
	hostWait = "40s"
)

type nextFlags struct {
	seat string
	wait time.Duration
	full bool
	page int
}

func (a *app) next() *cobra.Command {
	var f nextFlags
	cmd := &cobra.Command{
		Use:   "next [RUN]",
		Short: "Print what a host seat has to answer",
		Long:  "Print what a host seat has to answer. It changes nothing, and ends with the command to run next." + aboutRun,
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			log, requests, err := a.await(cmd.Context(), args, f)
			switch {
			case err != nil:
				return err
			case a.json:
				a.stdout.JSON(map[string]any{"run": log.ID(), "state": log.Status().State, "requests": append([]engine.HostRequest{}, requests...)})
			case len(requests) == 0:
				a.printIdle(log, f.seat)
			case f.seat == "" && len(log.Start.Seats) > 1:
				// One reader of several seats' prompts would undo their blindness.
				a.stdout.Line("Give each seat its own worker, with only this command:")
				for _, r := range requests {
					a.stdout.Line("%s", a.nextCommand(log, r.Seat))
				}
			default:
				return a.printRequest(log, requests[0], f)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&f.seat, "seat", "", "the `NAME` of the seat that you serve")
	cmd.Flags().DurationVar(&f.wait, "wait", 0, "wait this long for a request")
	cmd.Flags().BoolVar(&f.full, "full", false, "print all that the seat was ever told, for a worker that lost its place")
	cmd.Flags().IntVar(&f.page, "page", 1, "print page `N` of a long request")
	return cmd
}

func (a *app) nextCommand(log *journal.Log, seat string) string {
	args := []string{"next", a.ref(log), "--wait", hostWait}
	if seat != "" {
		args = slices.Insert(args, 2, "--seat", seat)
	}
	return a.commandLine(args...)
}

// await returns the seat's requests as soon as there are any, or none can come,
// or the wait is over.
func (a *app) await(ctx context.Context, args []string, f nextFlags) (*journal.Log, []engine.HostRequest, error) {
	dir, err := a.find(args)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, f.wait)
	defer cancel()
	for {
		log, err := journal.Read(dir)
		if err != nil {
			return nil, nil, err
		}
		if f.seat != "" {
			if err := journal.HasSeat(log.Start.Seats, f.seat); err != nil {
				return nil, nil, err
			}
		}
		requests, err := a.engine.HostRequests(log, f.full)
		requests = slices.DeleteFunc(requests, func(r engine.HostRequest) bool { return f.seat != "" && r.Seat != f.seat })
		if err != nil || len(requests) > 0 || !a.underWay(log) || a.engine.Retired(log, f.seat) || !log.AwaitChange(ctx) {
			return log, requests, err
		}
	}
}

// underWay reports whether more requests may come without the user's doing.
// Even a stopped run goes on while a host seat has a request, since any submit
// drives it, and a worker that left then would never be replaced.
func (a *app) underWay(log *journal.Log) bool {
	requests, err := a.engine.HostRequests(log, false)
	return log.Status().State == journal.Running || err == nil && len(requests) > 0
}

// printIdle tells a worker with nothing to answer what to do.
func (a *app) printIdle(log *journal.Log, seat string) {
	if a.underWay(log) && a.engine.Retired(log, seat) {
		a.stdout.Line("This seat's work is over, and other seats carry the run on. Whoever started it can follow it with:")
		a.stdout.Line("%s", a.commandLine("show", a.ref(log)))
		return
	}
	if a.underWay(log) {
		a.stdout.Line("The run goes on. Ask for your next request with:")
		a.stdout.Line("%s", a.nextCommand(log, seat))
		return
	}
	s := report.Summarise(log)
	if s.State == journal.Stopped {
		a.stdout.Line("Run %s has stopped, and this seat's work is over for now: %s.", s.Run, strings.Join(s.Causes, "; "))
		a.stdout.Line("Do not run this yourself, but tell whoever started the run that it continues with:")
		a.stdout.Line("%s", a.commandLine("resume", a.ref(log)))
		return
	}
	state := map[journal.State]string{journal.Done: "is done", journal.Waiting: "waits for the user"}[s.State]
	a.stdout.Line("Run %s %s, and this seat's work is over. Whoever started it can see the result with:", s.Run, state)
	a.stdout.Line("%s", a.commandLine("show", a.ref(log)))
}

func (a *app) printRequest(log *journal.Log, r engine.HostRequest, f nextFlags) error {
	pages := paginate(doc.Visible(doc.LF(r.Prompt + "\n\n" + r.Format + "\n")))
	if f.page < 1 || f.page > len(pages) {
		return fmt.Errorf("--page %d: the request has %s", f.page, doc.Count(len(pages), "page"))
	}
	a.stdout.Printf("[Request %s, page %d of %d]\n\n%s\n", r.Key, f.page, len(pages), pages[f.page-1])
	if f.page == len(pages) {
		a.stdout.Line("[End of the request.] Send your JSON on the standard input of this command, or add the name of a file that holds it:")
		a.stdout.Line("%s", a.commandLine("submit", a.ref(log), r.Key))
		return nil
	}
	args := []string{"next", a.ref(log), "--seat", r.Seat}
	if f.full {
		args = append(args, "--full")
	}
	a.stdout.Line("[Page %d of %d.] Read all pages before you start; you can ask for the others at the same time. The next:", f.page, len(pages))
	a.stdout.Line("%s", a.commandLine(append(args, "--page", strconv.Itoa(f.page+1))...))
	return nil
}

// paginate cuts text into pages, between lines unless one line fills a page.
func paginate(text string) (pages []string) {
	for len(text) > pageSize {
		end := strings.LastIndexByte(text[:pageSize], '\n') + 1
		if end == 0 {
			for end = pageSize; !utf8.RuneStart(text[end]); {
				end--
			}
		}
		pages, text = append(pages, text[:end]), text[end:]
	}
	return append(pages, text)
}
