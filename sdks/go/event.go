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
	// ErrTooLarge means that the payload is past 64 MiB, or a nesting of 256. It is an ErrParse too.
	ErrTooLarge = errors.New("the payload is past a limit")
	// ErrAnswer means that the answer is malformed, or was made for another event.
	ErrAnswer = errors.New("the answer is wrong")
)

type engineError struct {
	Kind, Message string
	Event         struct{ ReadsStderr bool }
}

func (e *engineError) Error() string { return e.Message }

func (e *engineError) Is(target error) bool {
	kinds := map[string][]error{"ParseError": {ErrParse}, "TooLarge": {ErrParse, ErrTooLarge}, "AnswerError": {ErrAnswer}}
	return slices.Contains(kinds[e.Kind], target)
}

// ParseOptions is what Parse may know beside the payload.
type ParseOptions struct {
	// Caller forces the agent. Otherwise it is detected.
	Caller Caller `json:"caller,omitzero"`
	// Env is the hook's environment, which helps detection and gives ProjectDir.
	Env map[string]string `json:"env,omitzero"`
	// Engine replaces the one that is built in.
	Engine Engine `json:"-"`
}

// eventSource is the engine's own text of an event. Go's maps have lost the order of its keys.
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
	source, err := sourceOf(payload, options)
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
	return source.serialize(struct {
		Answer Answer `json:"answer"`
	}{answer})
}

func engineOr(engine Engine) Engine {
	if engine == nil {
		return shippedEngine
	}
	return engine
}

func sourceOf(payload []byte, options ParseOptions) (*eventSource, error) {
	encoded, err := json.Marshal(options)
	if err != nil {
		return nil, err
	}
	engine := engineOr(options.Engine)
	wire, err := engine.Parse(payload, encoded)
	return &eventSource{engine, wire}, err
}

func (s *eventSource) event() (*HookEvent, error) {
	event, err := unwrap[HookEvent](s.wire)
	if err != nil {
		return nil, err
	}
	event.source = s
	return event, nil
}

func (s *eventSource) serialize(request any) (*Response, error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, &engineError{Kind: "AnswerError", Message: "the answer is not plain data: " + err.Error()}
	}
	result, err := s.engine.Serialize(s.wire, encoded)
	if err != nil {
		return nil, err
	}
	return unwrap[Response](result)
}

func unwrap[T any](wire []byte) (*T, error) {
	var result struct {
		Ok    *T
		Error *engineError
	}
	if err := decode(wire, &result); err != nil {
		return nil, err
	}
	if result.Error != nil {
		return nil, result.Error
	}
	return result.Ok, nil
}

func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// UnmarshalJSON reads by exact key. The agent's own keys stand beside ours, and Go would match "Text" too.
func (o *ToolOutput) UnmarshalJSON(data []byte) error {
	if err := decode(data, &o.Native); err != nil {
		return err
	}
	o.Text, _ = o.Native["text"].(string)
	if number, ok := o.Native["exitCode"].(json.Number); ok {
		if code, err := number.Int64(); err == nil {
			o.ExitCode = &code
		}
	}
	return nil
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
