// Package group ties the life of a program, and of all that it starts, to ours.
package group

import (
	"os/exec"
	"time"
)

// Bind makes the end of cmd's context end its children too. On Linux, cmd is
// also told to end when this process is killed.
func Bind(cmd *exec.Cmd) {
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return killGroup(cmd.Process.Pid) }
	cmd.WaitDelay = 5 * time.Second // then cmd itself is killed, and its pipes closed
}
