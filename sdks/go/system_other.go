//go:build !unix

package hookonce

import "os"

func readIfReady([]byte) int { return 0 }

// Windows keeps a dead parent's id and gives it out again, so a listing there could name a stranger.
func endDescendants() {}

func appendLine(path, line string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(line)
	return err
}

// takeOutputs gives the real stdout and stderr. What is then written to os.Stdout goes to `aside`.
func takeOutputs(aside *os.File) (stdout, stderr *os.File) {
	stdout, stderr = os.Stdout, os.Stderr
	os.Stdout, os.Stderr = aside, aside
	return stdout, stderr
}
