package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"deliberate/internal/convene"
	"deliberate/internal/hint"
	"deliberate/internal/report"
)

const aboutStart = "Start a run. Protocols on a file, or on its text: revise (mend a plan), validate (attack it; or code, with diff=A...B), " +
	"settle, harden (all three), panel, debate (prose). On a task or question in text: plan, advise, consensus, peers."

type startInput struct {
	Protocol string   `json:"protocol"`
	Files    []string `json:"files,omitempty" jsonschema:"from the project's root; several only for peers"`
	Text     string   `json:"text,omitempty"`
	Options  []string `json:"options,omitempty" jsonschema:"such as model=host, spec=FILE, as=spec, intent=TEXT, context=FILE, budget=2.50, reviewers=A,B, yes"`
}

var (
	onFiles = []string{"revise", "validate", "settle", "harden", "panel", "debate"}
	onText  = []string{"plan", "advise", "consensus", "ralplan", "peers"}
)

func (s *Server) start(ctx context.Context, in startInput) (string, error) {
	switch protocols := slices.Concat(onFiles, onText); {
	case !slices.Contains(protocols, in.Protocol):
		return "", hint.With(fmt.Errorf("there is no protocol %q", in.Protocol), "the protocols are: %s", strings.Join(protocols, ", "))
	case slices.Contains(onText, in.Protocol) && len(in.Files) > 0 && (in.Protocol != "peers" || in.Text == ""):
		return "", fmt.Errorf("%s takes its task or question as text; a file may go in the option context=FILE", in.Protocol)
	}
	args, err := s.commandLine(in.Protocol, in.Options, in.Text, in.Files)
	if err != nil {
		return "", err
	}
	j := s.launch(s.life, in.Text, args...)
	if j.ended(ctx) {
		return j.status()
	}
	run, began := j.run.Load().(string)
	if !began { // it is still reading the project
		run = fmt.Sprint("starting-", s.tickets.Add(1))
	}
	return s.leave(run, j), nil
}

// commandLine vets a command's input. Text always goes by standard input, so
// that it is never taken for a path or a flag.
func (s *Server) commandLine(command string, options []string, text string, files []string) ([]string, error) {
	args, err := s.flags(options)
	if err != nil {
		return nil, err
	}
	if text != "" {
		args = append(args, convene.Stdin)
	}
	for _, name := range files {
		file, err := s.file(name)
		if err != nil {
			return nil, err
		}
		args = append(args, file)
	}
	return slices.Insert(args, 0, command), nil
}

// leave lets a job go on after its call, for wait to pick up.
func (s *Server) leave(run string, j *job) string {
	s.jobs.Store(run, j)
	return running(run)
}

const aboutWait = "Wait up to 40 s until a run needs a worker or the user, or has ended. Gives its state and result."

type waitInput struct {
	Run    string   `json:"run"`
	Except []string `json:"except,omitempty" jsonschema:"seats that have a worker"`
	Page   int      `json:"page,omitempty"`
}

func (s *Server) wait(ctx context.Context, in waitInput) (string, error) {
	if earlier, ok := s.jobs.Load(in.Run); ok {
		j := earlier.(*job)
		if !j.ended(ctx) {
			return running(in.Run), nil
		}
		s.jobs.CompareAndDelete(in.Run, j)
		var ended struct{ Run string }
		if err := j.decode(&ended); err != nil {
			return "", err
		}
		in.Run = ended.Run
	}
	dir, err := s.runDir(in.Run)
	if err != nil {
		return "", err
	}
	var (
		due     requests
		summary report.Summary
	)
	if err := s.read(ctx, &due, "", "next", "--lead", "--except="+strings.Join(in.Except, ","), "--wait="+left(ctx).String(), dir); err != nil {
		return "", err
	}
	if err := s.read(ctx, &summary, "", "show", dir); err != nil {
		return "", err
	}
	return page(status(summary, in.Except), in.Page, "wait")
}

const aboutDecide = "Pass on the user's decision: options accept=ID, reject=ID, choose=ID=OPTION, because=TEXT, apply. " +
	"Or resume a stopped run, with any new model=M, seat=NAME=M or budget=N. Or undo its edits."

type decideInput struct {
	Run     string   `json:"run"`
	Action  string   `json:"action,omitempty" jsonschema:"decide (default), resume or undo"`
	Options []string `json:"options,omitempty"`
}

func (s *Server) decide(ctx context.Context, in decideInput) (string, error) {
	if in.Action == "" {
		in.Action = "decide"
	}
	if !slices.Contains([]string{"decide", "resume", "undo"}, in.Action) {
		return "", errors.New("action must be decide, resume or undo")
	}
	dir, err := s.runDir(in.Run)
	if err != nil {
		return "", err
	}
	flags, err := s.flags(in.Options)
	if err != nil {
		return "", err
	}
	j := s.launch(s.life, "", append([]string{in.Action, dir}, flags...)...)
	if j.ended(ctx) {
		return j.status()
	}
	return s.leave(filepath.Base(dir), j), nil
}
