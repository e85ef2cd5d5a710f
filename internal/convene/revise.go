package convene

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/ground"
	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/protocol/revise"
	"deliberate/internal/repo"
	"deliberate/internal/run"
	"deliberate/internal/tool"
)

// dossierSize is the most that a seat is handed unasked, in bytes.
const dossierSize = 45_000

// specNames are the files that hold a plan's spec when they lie beside it.
var specNames = []string{"spec.md", "SPEC.md", "requirements.md"}

// Revision holds the options of `revise`.
type Revision struct {
	Options
	Plan        string
	AsSpec      bool   // Plan names a spec
	Spec        string // a file
	Intent      string // the original request, in place of a spec
	Delegates   int    // zero lets the partition decide
	Territories []ground.Claim
}

// Revise prepares the revision of a plan.
func Revise(ctx context.Context, o Revision) (*Convened, error) {
	noun := revise.Input{IsSpec: o.AsSpec}.Noun()
	plan, err := o.read(noun, o.Plan)
	if err != nil {
		return nil, err
	}
	root, err := o.root()
	if err != nil {
		return nil, err
	}
	start := journal.Start{Protocol: revise.Protocol.Name, Repo: journal.Rel(o.Project, root), NoApply: o.NoApply}
	start.Artifact = journal.Artifact{Mount: plan.mount(root, noun+".md"), Encoding: plan.encoding}
	if plan.file != "" {
		start.Artifact.File = journal.Rel(o.Project, plan.file)
	}
	spec, err := o.spec(plan, root, start.Artifact.Mount)
	if err != nil {
		return nil, err
	}
	if spec.Path != "" {
		start.Mounts = []repo.Mount{spec}
	}

	stem := strings.TrimSuffix(path.Base(start.Artifact.Path), path.Ext(start.Artifact.Path))
	in := revise.Input{
		IsSpec: o.AsSpec, Title: cmp.Or(doc.Title(plan.text), stem), Name: start.Artifact.Path, Plan: plan.text, Encoding: plan.encoding,
		Milestone: milestone(plan.file), Vetoes: vetoes(o.Project, start.Artifact.File),
	}
	if in.Context, err = o.context(); err != nil {
		return nil, err
	}
	if err := o.seat(ctx, root, spec, &start, &in); err != nil {
		return nil, err
	}

	c := &Convened{Topic: cmp.Or(in.Milestone, in.Title)}
	if plan.encoding == doc.Windows1252 {
		c.Lines = append(c.Lines, "The "+noun+" is not UTF-8, and is read as Windows-1252.")
	}
	if !o.AsSpec {
		c.Lines = append(c.Lines, "Spec: "+cmp.Or(spec.Path, "none; pass --spec or --intent to hold the plan to what was asked for."))
	}
	c.Lines = append(c.Lines, in.Why)
	for _, d := range in.Delegates {
		c.Lines = append(c.Lines, fmt.Sprintf("  %s: %s", d.Name, d.Territory))
	}
	start.Record = "plans/deliberations/" + noun + "-deliberation.md"
	if in.Milestone != "" {
		start.Record = journal.Rel(o.Project, filepath.Join(filepath.Dir(plan.file), "deliberations", noun+"-deliberation.md"))
	} else {
		c.Lines = append(c.Lines, "The "+noun+" is in no milestone, so its record goes to plans/deliberations/.")
	}
	start.Input, err = json.Marshal(in)
	c.Start = start
	return c, err
}

// spec returns what the plan is held to. Its Path is empty if there is nothing.
func (o Revision) spec(plan input, root string, artifact repo.Mount) (repo.Mount, error) {
	if o.Intent != "" {
		return input{text: o.Intent}.mount(root, "intent.md", artifact), nil
	}
	name := o.Spec
	for _, candidate := range specNames {
		candidate = filepath.Join(filepath.Dir(plan.file), candidate)
		// A link there could lead to any file, and the user did not name it.
		info, err := os.Lstat(candidate)
		if name == "" && !o.AsSpec && plan.file != "" && !strings.EqualFold(candidate, plan.file) && err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			name = candidate
		}
	}
	if name == "" {
		return repo.Mount{}, nil
	}
	spec, err := o.read("spec", name)
	if err == nil && spec.file != "" && spec.file == plan.file {
		err = errors.New("the spec and the plan are the same file")
	}
	return spec.mount(root, "spec.md", artifact), err
}

// seat partitions what the plan depends on, and fills in both views of the
// panel: the engine's and the protocol's.
func (o Revision) seat(ctx context.Context, root string, spec repo.Mount, start *journal.Start, in *revise.Input) error {
	code, err := repo.Open(root, start.AllMounts()...)
	if err != nil {
		return err
	}
	defer code.Close()
	survey, err := ground.Survey(ctx, code, in.Name, spec.Path)
	if err != nil {
		return err
	}
	var panel ground.Panel
	switch {
	case len(o.Territories) > 0:
		if panel, err = survey.Seat(o.Territories); err != nil {
			return hint.With(err, "a territory is NAME=GLOB[,GLOB], with globs relative to %s", root)
		}
	case o.AsSpec:
		panel = survey.Bundles(o.Delegates)
	default:
		panel = survey.Partition(o.Delegates)
	}
	in.Why = panel.Why
	for _, d := range panel.Delegates {
		start.Seats = append(start.Seats, journal.Seat{Name: d.Name, Tools: tool.Reading, Territory: d.Territory, Dossier: survey.Dossier(d.Territory, dossierSize)})
		delegate := revise.Delegate{Name: d.Name, Territory: d.Summary, Question: d.Question}
		if spec.Path != "" && d.Territory.Allows(spec.Path) {
			delegate.Spec = &repo.Excerpt{Span: repo.Span{Path: spec.Path, From: 1, To: len(repo.Lines(spec.Text))}, Text: spec.Text}
		}
		in.Delegates = append(in.Delegates, delegate)
	}
	return nil
}

// milestone returns the moniker of a plan in plans/active_milestones/MONIKER.
func milestone(file string) string {
	if dir := filepath.Dir(file); filepath.Base(filepath.Dir(dir)) == "active_milestones" {
		return filepath.Base(dir)
	}
	return ""
}

// vetoes returns the edits that the user rejected in earlier runs on the file.
func vetoes(project, file string) (all []revise.Veto) {
	logs, _ := journal.List(project) // a damaged run must not stop a new one
	for _, log := range logs {
		result := log.Status().Result
		if file == "" || log.Start.Artifact.File != file || result == nil {
			continue
		}
		for _, c := range result.Changes {
			if d := log.History.Decisions[c.ID]; d.Option == run.Reject {
				all = append(all, revise.Veto{Summary: c.Target + ": " + c.Summary, After: c.After, Because: cmp.Or(d.Because, "none given")})
			}
		}
	}
	return all
}
