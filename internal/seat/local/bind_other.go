//go:build unix && !linux

package local

import "syscall"

// dieWithParent does nothing, for want of a signal on a parent's death.
func dieWithParent(*syscall.SysProcAttr) {}
