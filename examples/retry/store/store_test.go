package store

import "testing"

func TestLoad(t *testing.T) {
	jobs, err := Load([]Row{{"name": "mail", "state": Pending, "priority": "2"}})
	want := Job{Name: "mail", State: Pending, Priority: 2}
	if err != nil || len(jobs) != 1 || jobs[0] != want {
		t.Fatalf("Load = %v, %v; want %v", jobs, err, want)
	}
}
