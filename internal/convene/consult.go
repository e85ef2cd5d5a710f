package convene

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deliberate/internal/config"
	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/protocol/advise"
	"deliberate/internal/protocol/consult"
	"deliberate/internal/sandbox"
	"deliberate/internal/tool"
)

// Allowlists holds all the tools that each mode may ever have.
var Allowlists = map[string][]string{
	config.Advise: {"read", "grep", "find", "ls", tool.Bash},
	config.Plan:   {"read", "grep", "find", "ls"},
}

// Tools returns those of the wanted tools that a mode allows and this machine
// can give, and a note on each difference. To want none of them is to want all.
func Tools(ctx context.Context, mode string, wanted []string) (tools, notes []string) {
	allowed := Allowlists[mode]
	for _, name := range wanted {
		if !slices.Contains(allowed, name) {
			notes = append(notes, fmt.Sprintf("The tool %q is not allowed in %s, and is left out.", name, mode))
		} else if !slices.Contains(tools, name) {
			tools = append(tools, name)
		}
	}
	if tools == nil {
		tools = slices.Clone(allowed)
	}
	if i := slices.Index(tools, tool.Bash); i >= 0 {
		if err := sandbox.Check(ctx); err != nil {
			return slices.Delete(tools, i, i+1), append(notes, fmt.Sprintf("The bash tool is withheld: %v.", err))
		}
	}
	return tools, notes
}

// Consultation holds the options of `advise` and `plan`.
type Consultation struct {
	Options
	Text         string   // the question or the task; "-" reads it from stdin
	Tools, Notes []string // from [Tools]

	// These are for `plan` alone.
	Path      string // from [PlanPath]
	Milestone string
}

// Advise prepares a second opinion.
func Advise(ctx context.Context, o Consultation) (*Convened, error) {
	request, err := o.request("question")
	if err != nil {
		return nil, err
	}
	if request == (consult.Request{}) {
		return nil, hint.With(errors.New("there is no question"), "give one in quotes, or --context FILE with what you were discussing")
	}
	start := journal.Start{Protocol: advise.Protocol.Name, Record: journal.Folder + "/advice.md"}
	return o.convene(ctx, start, advise.Seat, request, advise.Input{Request: request, Notes: o.Notes})
}

func (o Consultation) request(what string) (r consult.Request, err error) {
	if r.Text = strings.TrimSpace(o.Text); r.Text == Stdin {
		if o.Context == Stdin {
			return r, fmt.Errorf("the %s and the context cannot both come from standard input", what)
		}
		in, err := o.read(what, Stdin)
		if err != nil {
			return r, err
		}
		r.Text = in.text
	}
	r.Context, err = o.context()
	return r, err
}

// convene adds to start the one seat, with the code that the request and the
// mounts name or suggest as its dossier.
func (o Consultation) convene(ctx context.Context, start journal.Start, seat string, r consult.Request, in any) (*Convened, error) {
	root, err := o.root()
	if err != nil {
		return nil, err
	}
	texts := []string{r.Text, r.Context}
	for _, m := range start.Mounts {
		texts = append(texts, m.Text)
	}
	dossier, _, err := scout(ctx, root, strings.Join(texts, "\n\n"), start.Mounts)
	if err != nil {
		return nil, err
	}
	start.Repo = journal.Rel(o.Project, root)
	start.Seats = []journal.Seat{{Name: seat, Tools: o.Tools, Dossier: dossier}}
	start.Input, err = json.Marshal(in)
	return &Convened{Start: start, Topic: cmp.Or(o.Milestone, r.Text)}, err
}
