// Package hookonce lets you write a coding-agent hook once, and have it do the same thing under every agent.
package hookonce

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
)

// Use errors.Is with these.
var (
	// ErrParse means that the payload cannot be read.
	ErrParse = errors.New("the payload cannot be read")
	// ErrTooLarge means that the payload is past a limit on size, depth, values or files. It is an ErrParse too.
	ErrTooLarge = errors.New("the payload is past a limit")
	// ErrAnswer means that the answer is malformed, or was made for another event.
	ErrAnswer = errors.New("the answer is wrong")
)

type engineError struct {
	kind, message string
	terms         terms
}

func (e *engineError) Error() string { return e.message }

func (e *engineError) Is(target error) bool {
	kinds := map[string][]error{"ParseError": {ErrParse}, "TooLarge": {ErrParse, ErrTooLarge}, "AnswerError": {ErrAnswer}}
	return slices.Contains(kinds[e.kind], target)
}

// ParseOptions is what Parse may know beside the payload.
type ParseOptions struct {
	// Caller forces the agent. Otherwise it is detected.
	Caller Caller
	// Env is the hook's environment, which helps detection and gives ProjectDir.
	Env map[string]string
	// Engine replaces the one that is built in.
	Engine Engine
}

// eventSource is the engine's own form of an event. Go's maps have lost the order of its keys.
type eventSource struct {
	engine Engine
	wire   []byte
}

// Can tells whether this agent honours that answer on this event and tool. It is false when that is not known.
func (e *HookEvent) Can(action Action) bool {
	return slices.Contains(e.Honoured, action)
}

// Parse turns an agent's payload into an event, without touching the process.
// Numbers in Input and Raw are json.Number.
func Parse(payload []byte, options ParseOptions) (*HookEvent, error) {
	var env members
	for name, value := range options.Env {
		env = env.text(name, value)
	}
	source, err := sourceOf(engineOr(options.Engine), payload, options.Caller, env)
	if err != nil {
		return nil, err
	}
	return source.event()
}

// Render puts an answer into the form that the event's agent obeys, without touching the process.
func Render(event *HookEvent, answer Answer) (*Response, error) {
	source := event.source
	if source == nil {
		wire, err := json.Marshal(event)
		if err != nil {
			return nil, err
		}
		source = &eventSource{shippedEngine, wire}
	}
	request, err := answer.request()
	if err != nil {
		return nil, err
	}
	return source.response(request)
}

func engineOr(engine Engine) Engine {
	if engine == nil {
		return shippedEngine
	}
	return engine
}

// sourceOf gives a source even with an error.
func sourceOf(engine Engine, payload []byte, caller Caller, env members) (source *eventSource, err error) {
	defer recoverAsError(&err)
	options := members{}.object("env", env)
	if caller != "" {
		options = options.text("caller", string(caller))
	}
	source = &eventSource{engine: engine}
	source.wire, err = engine.Parse(payload, wantingPacked(options))
	return source, err
}

func wantingPacked(wishes members) []byte {
	return wishes.raw("packed", []byte("true")).closed()
}

func (s *eventSource) event() (*HookEvent, error) {
	value, err := unwrap(s.wire)
	if err != nil {
		return nil, err
	}
	event := hookEventOf(value)
	event.source = s
	return &event, nil
}

func (s *eventSource) response(request members) (*Response, error) {
	value, err := s.serialize(request)
	return optional(value, responseOf), err
}

func (s *eventSource) serialize(request members) (value any, err error) {
	defer recoverAsError(&err)
	result, err := s.engine.Serialize(s.wire, wantingPacked(request))
	if err != nil {
		return nil, err
	}
	return unwrap(result)
}

func unwrap(wire []byte) (ok any, err error) {
	defer recoverAsError(&err)
	if len(wire) < headSize || wire[0] != 'o' {
		return nil, errors.New("the engine did not give a packed result")
	}
	value, _ := unpack(wire, 0)
	if failure := objectOf(objectOf(value)["error"]); failure != nil {
		event := objectOf(failure["event"])
		told := terms{optional(event["deadlineMs"], numberOf), flagOf(event["readsStderr"])}
		return nil, &engineError{textOf[string](failure["kind"]), textOf[string](failure["message"]), told}
	}
	if ok = objectOf(value)["ok"]; ok == nil {
		return nil, errors.New("the engine gave neither a result nor an error")
	}
	return ok, nil
}

// UnmarshalJSON reads by exact key. The agent's own keys stand beside ours, and Go would match "Text" too.
func (o *ToolOutput) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var wire map[string]any
	err := decoder.Decode(&wire)
	*o = toolOutputOf(wire)
	return err
}

// MarshalJSON gives the wire form, with the agent's own keys.
func (o ToolOutput) MarshalJSON() ([]byte, error) {
	wire := map[string]any{}
	maps.Copy(wire, o.Native)
	wire["text"] = o.Text
	if o.ExitCode != nil {
		wire["exitCode"] = *o.ExitCode
	}
	return json.Marshal(wire)
}
