package dashboard

import (
	"testing"

	"example.com/jobs/store"
)

func TestRender(t *testing.T) {
	got := Render([]store.Job{{Name: "mail", State: store.Failed}})
	if want := "JOB\tSTATE\nmail\tfailed\n"; got != want {
		t.Fatalf("Render = %q, want %q", got, want)
	}
}
