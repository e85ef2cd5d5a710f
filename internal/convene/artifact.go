package convene

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"deliberate/internal/check"
	"deliberate/internal/doc"
	"deliberate/internal/journal"
	"deliberate/internal/protocol/validate"
	"deliberate/internal/repo"
)

// specNames are the files that hold a plan's spec when they lie beside it.
var specNames = []string{"spec.md", "SPEC.md", "requirements.md"}

// A Planned names a plan or a spec, and what it is held to.
type Planned struct {
	Options
	Plan   string
	AsSpec bool   // Plan names a spec
	Spec   string // a file
	Intent string // the original request, in place of a spec
}

// A planRun is a run about a plan or a spec, in the making.
type planRun struct {
	Convened
	validate.Artifact
	findings      []check.Finding // of the linter, once the plan has been surveyed
	root, project string
	file          string // the artifact's; empty for a stream
}

// open reads the files, and starts a run of the protocol on them. With no Plan
// there is no artifact.
func (o Planned) open(protocol string) (_ *planRun, err error) {
	p := &planRun{project: o.Project}
	if p.Subject = validate.Plan; o.AsSpec {
		p.Subject = validate.Spec
	}
	noun := string(p.Subject)
	var plan input
	if o.Plan != "" {
		if plan, err = o.read(noun, o.Plan); err != nil {
			return nil, err
		}
	}
	if p.root, err = o.root(); err != nil {
		return nil, err
	}
	p.Start = journal.Start{Protocol: protocol, Repo: journal.Rel(o.Project, p.root), NoApply: o.NoApply}
	if o.Plan != "" {
		p.take(plan)
	}
	spec, err := o.spec(plan, p.root, p.Start.Artifact.Mount)
	if err != nil {
		return nil, err
	}
	if spec.Path != "" {
		p.holdTo(spec)
	}
	p.Context, err = o.context()
	return p, err
}

// take makes plan the run's artifact.
func (p *planRun) take(plan input) {
	a := journal.Artifact{Mount: plan.mount(p.root, string(p.Subject)+".md"), Encoding: plan.encoding}
	if plan.file != "" {
		a.File = journal.Rel(p.project, plan.file)
	}
	p.Start.Artifact, p.file = a, plan.file
	p.Name, p.Text, p.Milestone = a.Path, plan.text, milestone(plan.file)
	p.Title = cmp.Or(doc.Title(plan.text), stemOf(a.Path))
	p.Topic = cmp.Or(p.Milestone, p.Title)
	if plan.encoding == doc.Windows1252 {
		p.Lines = append(p.Lines, fmt.Sprintf("The %s is not UTF-8, and is read as Windows-1252.", p.Subject))
	}
}

// holdTo makes spec what the artifact must achieve.
func (p *planRun) holdTo(spec repo.Mount) {
	p.Start.Mounts = []repo.Mount{spec}
	p.Spec = &repo.Excerpt{Span: repo.Span{Path: spec.Path, From: 1, To: len(repo.Lines(spec.Text))}, Text: spec.Text}
}

// specPath returns the path of the spec's mount, or "".
func (p *planRun) specPath() string {
	if p.Spec == nil {
		return ""
	}
	return p.Spec.Path
}

// A recordKind is a record's folder, and its name after the subject.
type recordKind struct{ folder, name string }

var (
	revisionRecord   = recordKind{"deliberations", "deliberation"}
	validationRecord = recordKind{"adversarial-reviews", "validation"}
	tailRecord       = recordKind{"deliberations", "deliberation-tail"}
	hardeningRecord  = recordKind{"deliberations", "hardening"}
)

// record returns the path of a record: in the artifact's milestone, or under plans.
func (p *planRun) record(kind recordKind) string {
	name := path.Join(kind.folder, fmt.Sprintf("%s-%s.md", p.Subject, kind.name))
	if p.Milestone == "" {
		return path.Join("plans", name)
	}
	return journal.Rel(p.project, filepath.Join(filepath.Dir(p.file), name))
}

// convened completes the run with its record and the protocol's input.
func (p *planRun) convened(kind recordKind, input any) (_ *Convened, err error) {
	if p.Subject == validate.Plan {
		p.Lines = slices.Insert(p.Lines, 0, "Spec: "+cmp.Or(p.specPath(), "none; pass --spec or --intent to hold the plan to what was asked for."))
	}
	if p.Start.Record = p.record(kind); p.Milestone == "" {
		p.Lines = append(p.Lines, fmt.Sprintf("The %s is in no milestone, so its record goes to plans/%s/.", p.Subject, kind.folder))
	}
	p.Start.Input, err = json.Marshal(input)
	return &p.Convened, err
}

// spec returns what the plan is held to. Its Path is empty if there is nothing.
func (o Planned) spec(plan input, root string, artifact repo.Mount) (repo.Mount, error) {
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

// milestone returns the moniker of a plan in plans/active_milestones/MONIKER.
func milestone(file string) string {
	if dir := filepath.Dir(file); filepath.Base(filepath.Dir(dir)) == "active_milestones" {
		return filepath.Base(dir)
	}
	return ""
}
