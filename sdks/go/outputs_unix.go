//go:build unix

package hookonce

import (
	"os"
	"syscall"
)

// takeOutputs gives the real stdout and stderr. All else that writes to stdout then goes to `aside`.
func takeOutputs(aside *os.File) (stdout, stderr *os.File) {
	stdout, stderr = keep(1), keep(2)
	if aside != os.Stderr {
		point(2, int(aside.Fd()))
	}
	point(1, 2)
	return stdout, stderr
}

func keep(descriptor int) *os.File {
	kept, _ := syscall.Dup(descriptor)
	syscall.CloseOnExec(kept)
	return os.NewFile(uintptr(kept), "answer")
}

// point relies on Dup taking the lowest free number. Not every system has Dup2.
func point(descriptor, target int) {
	_ = syscall.Close(descriptor)
	_, _ = syscall.Dup(target)
}
