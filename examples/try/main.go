// Try revises the plan of examples/retry, in a copy that it leaves for you to
// look at. Run it from the root of the repository:
//
//	go run ./examples/try [MODEL [FLAG...]]
//
// The model is "local" unless one is named.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const plan = "plans/active_milestones/job-retries/plan.md"

func main() {
	if err := try(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "try:", err)
		os.Exit(1)
	}
}

func try(args []string) error {
	if len(args) == 0 {
		args = []string{"local"}
	}
	dir, err := os.MkdirTemp("", "deliberate-")
	if err != nil {
		return err
	}
	project := filepath.Join(dir, "retry")
	if err := os.CopyFS(project, os.DirFS("examples/retry")); err != nil {
		return fmt.Errorf("copy the example: %w", err)
	}
	fmt.Fprintln(os.Stderr, "Building deliberate in", dir, "(the first build takes a few minutes)")
	if err := command(".", "go", "build", "-o", dir, "./cmd/deliberate").Run(); err != nil {
		return fmt.Errorf("build: %w", err)
	}

	revise := command(project, filepath.Join(dir, "deliberate"), append([]string{"revise", plan, "--model"}, args...)...)
	err = revise.Run()
	fmt.Fprintln(os.Stderr, "\nThe copy, and the folder to run those commands in, is", project)
	// A model too weak for the plan (3) and a run that waits for someone (4) have
	// both been explained on screen, and are no failure of the demonstration.
	if code := revise.ProcessState.ExitCode(); code == 4 || code == 3 && args[0] == "local" {
		return nil
	}
	return err
}

func command(dir, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, os.Stdin, os.Stdout, os.Stderr
	return cmd
}
