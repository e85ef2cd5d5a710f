//go:build unix

package agent

import "syscall"

func killGroup(leader int) error { return syscall.Kill(-leader, syscall.SIGKILL) }

// killOrphans ends what a leader has left behind, which as a rule is nothing.
func killOrphans(leader int) { _ = killGroup(leader) }
