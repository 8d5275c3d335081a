package hookonce

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
)

// exchange is the one event of this process, and what its answer needs.
var exchange struct {
	begun, opened sync.Once
	// answering guards the policy. An answer never unlocks it, because a second would void both.
	answering      sync.Mutex
	onError        OnError
	deadline       *time.Timer
	started        time.Time
	source         *eventSource
	event          *HookEvent
	stdout, stderr *os.File
}

// terms is what an event, or the start of unreadable input, tells the process.
type terms struct {
	deadlineMs  *int64
	readsStderr bool
}

// take makes this the event to answer. Stray output then goes to stderr, or nowhere if the agent reads that.
func take(source *eventSource, told terms) {
	aside := os.Stderr
	if told.readsStderr && !isTerminal(os.Stderr) {
		if nowhere, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0); err == nil {
			aside = nowhere
		}
	}
	exchange.source = source
	exchange.stdout, exchange.stderr = takeOutputs(aside)
}

func expire(limit time.Duration) {
	code := fail(fmt.Sprintf("the hook did not answer within %d ms", limit.Milliseconds()))
	endDescendants()
	os.Exit(code)
}

// answer writes the response to an answer, and gives the exit code.
func answer(given Answer) int {
	request, err := given.request()
	var response *Response
	if err == nil {
		response, err = exchange.source.response(request)
	}
	if err != nil {
		return fail("wrong answer: " + err.Error())
	}
	exchange.answering.Lock()
	return send(response, request)
}

// fail writes the response that onError asks for, and gives the exit code.
func fail(cause string) int {
	exchange.answering.Lock()
	// A misspelt "block" must not switch a guard off.
	onError, code := OnErrorBlock, int64(2)
	if exchange.onError == OnErrorApprove {
		onError, code = OnErrorApprove, 0
	}
	request := members{}.object("failure", members{}.text("onError", string(onError)).text("cause", cause))
	response, err := exchange.source.response(request)
	if err != nil {
		// An engine of the user's may be broken, and the built-in one can read its event.
		exchange.source = &eventSource{shippedEngine, exchange.source.wire}
		response, err = exchange.source.response(request)
	}
	if err != nil {
		response = &Response{Stderr: "hookonce: " + cause + "\n", ExitCode: code}
	}
	return send(response, request)
}

func send(response *Response, request members) int {
	_, _ = exchange.stdout.WriteString(response.Stdout)
	_, _ = exchange.stderr.WriteString(response.Stderr)
	for _, warning := range response.Warnings {
		if !strings.Contains(response.Stderr, warning) {
			_, _ = os.Stderr.WriteString("hookonce: " + warning + "\n")
		}
	}
	if path := os.Getenv("HOOKONCE_TRACE"); path != "" {
		if err := trace(path, request); err != nil {
			_, _ = os.Stderr.WriteString("hookonce: cannot write the trace: " + err.Error() + "\n")
		}
	}
	return int(response.ExitCode)
}

func trace(path string, request members) error {
	duration := time.Since(exchange.started)
	times := members{}.number("time", exchange.started.UnixMilli()).number("durationMs", duration.Milliseconds())
	line, err := exchange.source.serialize(request.object("trace", times))
	if err != nil {
		return err
	}
	return appendLine(path, textOf[string](line))
}
