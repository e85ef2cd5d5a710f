// Package dashboard draws the ops dashboard.
package dashboard

import (
	"fmt"
	"strings"

	"example.com/jobs/store"
)

// Render returns a table with one line for each job.
func Render(jobs []store.Job) string {
	var b strings.Builder
	b.WriteString("JOB\tSTATE\n")
	for _, job := range jobs {
		fmt.Fprintf(&b, "%s\t%s\n", job.Name, job.State)
	}
	return b.String()
}
