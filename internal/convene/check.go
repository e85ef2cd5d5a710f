package convene

import (
	"context"

	"deliberate/internal/check"
	"deliberate/internal/journal"
	"deliberate/internal/repo"
)

// A Checked plan has been held against the code, with no model and no run.
type Checked struct {
	check.Report
	File string `json:"file,omitempty"` // the plan, from the project's root if it lies there; "" for a stream
	Spec string `json:"spec,omitempty"`
}

// Check checks the named plan. With no spec named, it looks beside the plan.
func Check(ctx context.Context, o Options, planName, specName string) (*Checked, error) {
	plan, err := o.read("plan", planName)
	if err != nil {
		return nil, err
	}
	root, err := o.root()
	if err != nil {
		return nil, err
	}
	mounts := []repo.Mount{plan.mount(root, "plan.md")}
	spec, err := Planned{Options: o, Spec: specName}.spec(plan, root, mounts[0])
	if err != nil {
		return nil, err
	}
	if spec.Path != "" {
		mounts = append(mounts, spec)
	}
	code, err := repo.Open(root, mounts...)
	if err != nil {
		return nil, err
	}
	defer code.Close()
	checked := &Checked{Spec: spec.Path}
	if plan.file != "" {
		checked.File = journal.Rel(o.Project, plan.file)
	}
	checked.Report, err = check.Plan(ctx, code, mounts[0].Path, spec.Path)
	return checked, err
}
