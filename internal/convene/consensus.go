package convene

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deliberate/internal/doc"
	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/protocol/consensus"
	"deliberate/internal/tool"
)

// ConsensusOptions holds the options of `consensus`.
type ConsensusOptions struct {
	Options
	Task        string // its text, or the file that holds it
	Agent       string // the command that would carry the plan out
	BlindCritic bool
	Deliberate  bool
}

// Consensus prepares the planning of a task.
func Consensus(ctx context.Context, o ConsensusOptions) (_ *Convened, err error) {
	in := consensus.Input{BlindCritic: o.BlindCritic, Deliberate: o.Deliberate, Agent: strings.Fields(o.Agent)}
	if len(in.Agent) == 0 {
		return nil, hint.With(errors.New("--agent is empty"), "give the command of your coding agent, such as codex")
	}
	if in.Task, err = o.textOrFile("task", o.Task); err != nil {
		return nil, err
	}
	if in.Context, err = o.context(); err != nil {
		return nil, err
	}
	root, err := o.root()
	if err != nil {
		return nil, err
	}
	if root != o.Project {
		in.Repo = root
	}
	dossier, files, err := scout(ctx, root, in.Task+"\n\n"+in.Context, nil)
	if err != nil {
		return nil, err
	}

	c := &Convened{Topic: cmp.Or(doc.Title(in.Task), in.Task)}
	stem := "docs/plans/" + time.Now().Format(time.DateOnly) + "-" + cmp.Or(nameFrom(c.Topic), "plan")
	in.Path, in.Greenfield = stem+".md", files == 0
	c.Lines = []string{fmt.Sprintf("Scouted %s from %s. The plan goes to docs/plans/.", doc.Count(len(dossier), "excerpt"), doc.Count(files, "file"))}
	c.Start = journal.Start{Protocol: consensus.Protocol.Name, Repo: journal.Rel(o.Project, root), Record: stem + "-adr.md"}
	c.Start.Seats = []journal.Seat{
		{Name: consensus.Planner, Tier: "standard", Tools: tool.Reading, Dossier: dossier},
		{Name: consensus.Architect, Tier: "reasoning", Tools: tool.Reading, Dossier: dossier},
		{Name: consensus.Critic, Tier: "reasoning", Tools: tool.Reading, Dossier: dossier},
	}
	c.Start.Input, err = json.Marshal(in)
	return c, err
}

// textOrFile returns arg, or the text of the document that it names. A mistyped
// name is an error, and is never taken for the text itself.
func (o Options) textOrFile(what, arg string) (string, error) {
	_, missing := os.Stat(arg)
	document := slices.Contains([]string{".md", ".txt"}, strings.ToLower(filepath.Ext(arg)))
	if arg == Stdin || document && (missing == nil || len(strings.Fields(arg)) == 1) {
		in, err := o.read(what, arg)
		return in.text, err
	}
	if strings.TrimSpace(arg) == "" {
		return "", hint.With(fmt.Errorf("the %s is empty", what), "give it in quotes, as a .md or .txt file, or as - for standard input")
	}
	return arg, nil
}
