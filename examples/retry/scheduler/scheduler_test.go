package scheduler

import (
	"testing"

	"example.com/jobs/store"
)

func TestTickRunsPendingJobs(t *testing.T) {
	s := Scheduler{Work: func(store.Job) error { return nil }}
	jobs, err := s.Tick([]store.Row{{"name": "mail", "state": store.Pending, "priority": "1"}})
	if err != nil || jobs[0].State != store.Done {
		t.Fatalf("Tick = %v, %v; want one finished job", jobs, err)
	}
}
