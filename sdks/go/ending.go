package hookonce

import (
	"fmt"
	"os"
	"runtime/debug"
)

// failOnUnwinding is deferred where a call never returns, so it runs only at a panic or at runtime.Goexit.
func failOnUnwinding() {
	cause := "the hook ended its goroutine with no answer"
	if thrown := recover(); thrown != nil {
		cause = fmt.Sprint("the hook panicked: ", thrown)
	}
	debug.PrintStack()
	os.Exit(fail(cause))
}

// setFatalEnd covers what no deferred call sees: a panic on another goroutine, a deadlock, a stack overflow.
// Go then exits with 2, which most agents and the dispatcher take for a refusal, and at a stop for an order to go on.
// Where onError does not mean that, a signal ends the process instead.
func setFatalEnd(refuses bool) {
	if refuses {
		debug.SetTraceback("single")
	} else {
		debug.SetTraceback("crash")
	}
}

// recoverAsError makes an error of a panic in an engine of the user's, or over its result.
func recoverAsError(err *error) {
	if thrown := recover(); thrown != nil {
		*err = fmt.Errorf("the engine is broken: %v", thrown)
	}
}
