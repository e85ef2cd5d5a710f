package local

import (
	"os/exec"
	"strconv"
	"time"
)

// bind makes the end of cmd's context end its children too: the server runs
// each model in a process of its own.
func bind(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
	cmd.WaitDelay = 5 * time.Second // then the server itself is killed
}
