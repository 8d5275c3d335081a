//go:build unix

package hookonce

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

// endDescendants is for the last moment before exiting.
// While a process that the hook started holds its stderr open, an agent may go on waiting.
func endDescendants() {
	// The handler still runs, and its next child must inherit neither.
	_, _ = syscall.Close(1), syscall.Close(2)
	children := map[string][]string{}
	for process, parent := range parents() {
		children[parent] = append(children[parent], process)
	}
	for waiting := []string{strconv.Itoa(os.Getpid())}; len(waiting) > 0; waiting = waiting[1:] {
		for _, child := range children[waiting[0]] {
			if id, err := strconv.Atoi(child); err == nil {
				_ = syscall.Kill(id, syscall.SIGKILL)
				waiting = append(waiting, child)
			}
		}
		delete(children, waiting[0])
	}
}

func parents() map[string]string {
	found := map[string]string{}
	if runtime.GOOS != "linux" {
		listing, _ := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=").Output()
		for numbers := strings.Fields(string(listing)); len(numbers) >= 2; numbers = numbers[2:] {
			found[numbers[0]] = numbers[1]
		}
		return found
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		content, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		status := string(content)
		if fields := strings.Fields(status[strings.LastIndex(status, ")")+1:]); len(fields) >= 2 {
			found[entry.Name()] = fields[1]
		}
	}
	return found
}
