package local

import "syscall"

// dieWithParent covers a kill that gives us no time to close. The signal goes
// to the server alone, so it is the one on which that stops its children.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGTERM }
