//go:build unix

package hookonce

import (
	"io"
	"os"
	"syscall"
)

// readIfReady reads what is waiting on stdin, as the payload usually is. That needs no goroutine and no timer.
func readIfReady(buffer []byte) int {
	// A pipe that was non-blocking is left blocking, which readWithin can wait on too.
	if syscall.SetNonblock(0, true) != nil {
		return 0
	}
	size, _ := syscall.Read(0, buffer)
	_ = syscall.SetNonblock(0, false)
	return size
}

// appendLine writes once, so that the lines of hooks that run at once do not mix.
// An os.File would wait for a pipe that nobody reads.
func appendLine(path, line string) error {
	flags := syscall.O_WRONLY | syscall.O_APPEND | syscall.O_CREAT | syscall.O_NONBLOCK | syscall.O_CLOEXEC
	descriptor, err := syscall.Open(path, flags, 0o600)
	if err != nil {
		return err
	}
	defer syscall.Close(descriptor)
	size, err := syscall.Write(descriptor, []byte(line))
	if err == nil && size < len(line) {
		return io.ErrShortWrite
	}
	return err
}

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
