//go:build unix

package group

import "syscall"

func killGroup(leader int) error { return syscall.Kill(-leader, syscall.SIGKILL) }

// KillOrphans ends what a leader has left behind, which as a rule is nothing.
func KillOrphans(leader int) { _ = killGroup(leader) }
