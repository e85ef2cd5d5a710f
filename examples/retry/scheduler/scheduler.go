// Package scheduler runs pending jobs.
package scheduler

import (
	"slices"

	"example.com/jobs/store"
)

// A Scheduler hands jobs to a worker.
type Scheduler struct {
	Work func(store.Job) error
}

// Tick runs the stored jobs, highest priority first, and returns them to be saved.
func (s *Scheduler) Tick(rows []store.Row) ([]store.Job, error) {
	jobs, err := store.Load(rows)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(jobs, func(a, b store.Job) int { return b.Priority - a.Priority })
	for i := range jobs {
		s.Schedule(&jobs[i])
	}
	return jobs, nil
}

// Schedule runs job if it is pending, and records how it ended.
func (s *Scheduler) Schedule(job *store.Job) {
	if job.State != store.Pending {
		return
	}
	job.State = store.Done
	if s.Work(*job) != nil {
		job.State = store.Failed
	}
}
