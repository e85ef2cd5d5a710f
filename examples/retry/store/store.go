// Package store turns rows of the jobs table into jobs.
package store

import (
	"fmt"
	"strconv"
)

// The states of a job.
const (
	Pending = "pending"
	Done    = "done"
	Failed  = "failed"
)

// A Job is one unit of background work.
type Job struct {
	Name     string
	State    string
	Priority int
}

// A Row holds one row's values by column. NULL columns are left out.
type Row map[string]string

// Load decodes every row, or none.
func Load(rows []Row) ([]Job, error) {
	var jobs []Job
	for _, row := range rows {
		priority, err := row.number("priority")
		if err != nil {
			return nil, fmt.Errorf("load job %s: %w", row["name"], err)
		}
		jobs = append(jobs, Job{Name: row["name"], State: row["state"], Priority: priority})
	}
	return jobs, nil
}

func (r Row) number(column string) (int, error) {
	value, ok := r[column]
	if !ok {
		return 0, fmt.Errorf("column %s is NULL", column)
	}
	return strconv.Atoi(value)
}
