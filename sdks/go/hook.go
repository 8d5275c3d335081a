package hookonce

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"
)

// exchange is the one event of this process, and what its answer needs.
var exchange struct {
	begun          sync.Once
	answering      sync.Mutex
	onError        OnError
	source         *eventSource
	event          *HookEvent
	stdout, stderr *os.File
}

// Read gives the agent's event from stdin. Call it first, and end with Respond.
//
// onError says what happens if the input cannot be read or the answer is wrong: OnErrorBlock refuses
// at the two gates. Only Run covers a panic too, so a guard should use that.
func Read(onError OnError) *HookEvent {
	return ReadWith(nil, onError)
}

// ReadWith is Read on an engine of your own. Respond and Run then use it too.
func ReadWith(engine Engine, onError OnError) *HookEvent {
	exchange.begun.Do(func() { begin(engineOr(engine), onError) })
	return exchange.event
}

// Respond writes the answer in the agent's own form, and exits with its code. Deferred calls do not run.
func Respond(answer Answer) {
	onError := OnErrorBlock
	if answer.Action == ActionApprove {
		onError = OnErrorApprove
	}
	response, err := Render(Read(onError), answer)
	if err != nil {
		os.Exit(fail("wrong answer: " + err.Error()))
	}
	os.Exit(send(response))
}

// Run reads the event, gives it to handler, and responds with what that returns.
// onError also covers the handler's error or panic.
func Run(onError OnError, handler func(*HookEvent) (Answer, error)) {
	event := Read(onError)
	defer func() {
		cause := recover()
		debug.PrintStack()
		os.Exit(fail(fmt.Sprint("the hook panicked: ", cause)))
	}()
	answer, err := handler(event)
	if err != nil {
		os.Exit(fail("the hook failed: " + err.Error()))
	}
	Respond(answer)
}

func begin(engine Engine, onError OnError) {
	payload, unread := readStdin(engine)
	env := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	source, err := sourceOf(payload, ParseOptions{Env: env, Engine: engine})
	if err == nil {
		exchange.event, err = source.event()
	}
	exchange.onError, exchange.source = onError, source
	exchange.stdout, exchange.stderr = takeOutputs(aside(exchange.event, err))
	if err != nil {
		if unread != nil {
			err = unread
		}
		code := fail(err.Error())
		drainStdin()
		os.Exit(code)
	}
	if onError != OnErrorApprove && onError != OnErrorBlock {
		os.Exit(fail(`onError must be "approve" or "block"`))
	}
}

// aside is where stray output goes: stderr, or nowhere if the agent reads that.
func aside(event *HookEvent, err error) *os.File {
	var unreadable *engineError
	isRead := err == nil && event.ReadsStderr || errors.As(err, &unreadable) && unreadable.Event.ReadsStderr
	if isRead && !isTerminal(os.Stderr) {
		if nowhere, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0); err == nil {
			return nowhere
		}
	}
	return os.Stderr
}

func fail(cause string) int {
	// A misspelt "block" must not switch a guard off.
	onError, code := OnErrorBlock, int64(2)
	if exchange.onError == OnErrorApprove {
		onError, code = OnErrorApprove, 0
	}
	response, err := exchange.source.serialize(map[string]any{"failure": map[string]any{"onError": onError, "cause": cause}})
	if err != nil {
		response = &Response{Stderr: "hookonce: " + cause + "\n", ExitCode: code}
	}
	return send(response)
}

// send never unlocks, because the first answer stands: a second would void both.
func send(response *Response) int {
	exchange.answering.Lock()
	_, _ = exchange.stdout.WriteString(response.Stdout)
	_, _ = exchange.stderr.WriteString(response.Stderr)
	for _, warning := range response.Warnings {
		if !strings.Contains(response.Stderr, warning) {
			fmt.Fprintln(os.Stderr, "hookonce:", warning)
		}
	}
	return int(response.ExitCode)
}
