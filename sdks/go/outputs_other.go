//go:build !unix

package hookonce

import "os"

// takeOutputs gives the real stdout and stderr. What is then written to os.Stdout goes to `aside`.
func takeOutputs(aside *os.File) (stdout, stderr *os.File) {
	stdout, stderr = os.Stdout, os.Stderr
	os.Stdout, os.Stderr = aside, aside
	return stdout, stderr
}
