//go:build unix

package local

import (
	"os/exec"
	"syscall"
)

// bind makes the end of cmd's context end its children too: the server runs
// each model in a process of its own.
func bind(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
