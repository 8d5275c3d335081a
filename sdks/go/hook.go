package hookonce

import (
	"errors"
	"os"
	"strings"
	"time"
)

// Read gives the agent's event from stdin. Call it first, and end with Respond.
//
// onError says what happens if the input cannot be read or the answer is wrong: OnErrorBlock refuses
// at the two gates, also when DeadlineMs has passed. Only Run covers a panic too, so a guard should use that.
func Read(onError OnError) *HookEvent {
	return ReadWith(nil, onError)
}

// ReadWith is Read on an engine of your own. Respond and Run then use it too.
func ReadWith(engine Engine, onError OnError) *HookEvent {
	return guard(engine, onError, nil)
}

// Respond writes the answer in the agent's own form, and exits with its code. Deferred calls do not run.
func Respond(given Answer) {
	onError := OnErrorBlock
	if given.Action == ActionApprove {
		onError = OnErrorApprove
	}
	exchange.begun.Do(func() { begin(shippedEngine, onError) })
	os.Exit(answer(given))
}

// Run reads the event, gives it to handler, and responds with what that returns.
// onError also covers the handler's error, panic or runtime.Goexit. The handler's deferred calls run first.
func Run(onError OnError, handler func(*HookEvent) (Answer, error)) {
	finish(Read(onError), handler)
}

// RunWithin is Run, where onError also applies once the deadline has passed, at any event.
func RunWithin(deadline time.Duration, onError OnError, handler func(*HookEvent) (Answer, error)) {
	finish(guard(nil, onError, &deadline), handler)
}

func finish(event *HookEvent, handler func(*HookEvent) (Answer, error)) {
	defer failOnUnwinding()
	given, err := handler(event)
	if err != nil {
		os.Exit(fail("the hook failed: " + err.Error()))
	}
	Respond(given)
}

// guard reads the event if that is still to do, and sets the policy.
// Without a deadline, a guard gets what the agent allows.
func guard(engine Engine, onError OnError, deadline *time.Duration) *HookEvent {
	exchange.begun.Do(func() { begin(engineOr(engine), onError) })
	if allowed := exchange.event.DeadlineMs; deadline == nil && allowed != nil && onError == OnErrorBlock {
		limit := time.Duration(*allowed) * time.Millisecond
		deadline = &limit
	}
	exchange.answering.Lock()
	exchange.onError = onError
	setFatalEnd(onError == OnErrorBlock && exchange.event.DeadlineMs != nil) // only a gate has that
	if exchange.deadline != nil {
		exchange.deadline.Stop()
	}
	if deadline != nil {
		exchange.deadline = time.AfterFunc(*deadline-time.Since(exchange.started), func() { expire(*deadline) })
	}
	exchange.answering.Unlock()
	if onError != OnErrorApprove && onError != OnErrorBlock {
		os.Exit(fail(`onError must be "approve" or "block"`))
	}
	return exchange.event
}

func begin(engine Engine, onError OnError) {
	exchange.started = time.Now()
	payload, unread := readStdin(engine)
	var env members
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env = env.text(name, value)
	}
	exchange.onError = onError
	if onError != OnErrorApprove && len(payload) > largeInput {
		watchParsing(payload[:pieceSize], env)
	}
	source, err := sourceOf(engine, payload, "", env)
	if err == nil {
		exchange.event, err = source.event()
	}
	told := termsOf(exchange.event, err)
	if err != nil && engine != shippedEngine {
		// The user's may be broken, and the failure still has to be in the agent's form.
		source, _ = sourceOf(shippedEngine, payload, "", env)
		told = termsOf(source.event())
	}
	exchange.opened.Do(func() { take(source, told) })
	if err != nil {
		if unread != nil {
			err = unread
		}
		code := fail(err.Error())
		drainStdin()
		os.Exit(code)
	}
}

// watchParsing covers a large input, whose parsing can outlast the agent. Its first piece has to give the deadline.
func watchParsing(piece []byte, env members) {
	source, err := sourceOf(&translatedEngine{}, piece, "", env) // the other engine will be busy
	if err != nil {
		return
	}
	if told := termsOf(source.event()); told.deadlineMs != nil {
		limit := time.Duration(*told.deadlineMs) * time.Millisecond
		time.AfterFunc(limit-time.Since(exchange.started), func() {
			exchange.opened.Do(func() {
				take(source, told)
				expire(limit)
			})
		})
	}
}

func termsOf(event *HookEvent, err error) terms {
	var unreadable *engineError
	if errors.As(err, &unreadable) {
		return unreadable.terms
	}
	if err != nil {
		return terms{}
	}
	return terms{event.DeadlineMs, event.ReadsStderr}
}
