package hookonce

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// The built-in engine is hookonce.wasm, instruction for instruction, and reports a trap as an error.
// So these fuzz the module: go test -fuzz FuzzPayload -fuzztime 5m

const (
	asPacked = `{"packed":true}`
	failure  = `{"failure":{"onError":"block","cause":"why"},"trace":{"time":1,"durationMs":2}}`
)

var requests = []string{
	`{"answer":{"action":"block","message":"no","context":"c","notice":"n"}}`,
	`{"answer":{"action":"modify","input":{"command":"x","content":"y","patch":"z"}}}`,
	`{"answer":{"action":"replace_output","output":"x"},"trace":{"time":1,"durationMs":2}}`,
	`{"answer":{"action":"ask","message":"?"}}`,
	failure,
}

func payloads(f *testing.F) (all [][]byte) {
	paths, _ := filepath.Glob("../../conformance/payloads/*/*.json")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		var file struct{ Stdin json.RawMessage }
		if err := json.Unmarshal(text, &file); err != nil || file.Stdin == nil {
			f.Fatal(path, err)
		}
		all = append(all, file.Stdin)
	}
	return append(all, []byte("\xff\xfe{\x00}\x00"), []byte("\xef\xbb\xbf{\"a\":[1e999,-0,NaN,\"\\ud83d\\ude00\"]}"))
}

// checked gives a result as Go's own JSON reader sees it.
func checked(t *testing.T, result []byte, trap error) map[string]any {
	if trap != nil {
		t.Fatal(trap)
	}
	decoder := json.NewDecoder(bytes.NewReader(result))
	decoder.UseNumber()
	var value map[string]any
	if err := decoder.Decode(&value); err != nil || !utf8.Valid(result) || decoder.More() {
		t.Fatalf("not JSON: %q", result)
	}
	if len(value) != 1 || value["ok"] == nil && objectOf(value["error"])["message"] == nil {
		t.Fatalf("no result: %s", result)
	}
	return value
}

func parsed(t *testing.T, payload, options []byte) map[string]any {
	result, trap := shippedEngine.Parse(payload, options)
	return checked(t, result, trap)
}

func serialized(t *testing.T, event, request []byte) map[string]any {
	result, trap := shippedEngine.Serialize(event, request)
	if trap == nil && result[0] == 'o' {
		value, _ := unpack(result, 0)
		return objectOf(value)
	}
	return checked(t, result, trap)
}

func FuzzPayload(f *testing.F) {
	for position, payload := range payloads(f) {
		f.Add(payload, uint(position))
	}
	f.Fuzz(func(t *testing.T, payload []byte, choice uint) {
		result := parsed(t, payload, nil)
		if objectOf(result["error"])["kind"] == "InternalError" {
			t.Fatal("Python would have raised")
		}
		wire, _ := shippedEngine.Parse(payload, []byte(asPacked))
		if value, end := unpack(wire, 0); end != len(wire) || !reflect.DeepEqual(value, any(result)) {
			t.Fatal("the packed form differs from the JSON")
		}
		if serialized(t, wire, []byte(failure))["ok"] == nil {
			t.Fatal("a guard could not refuse this")
		}
		response := serialized(t, wire, []byte(requests[choice%uint(len(requests))]))
		if kind := objectOf(response["error"])["kind"]; kind != nil && kind != "AnswerError" {
			t.Fatal(kind)
		}
		cut := choice % uint(len(payload)+1)
		whole, _ := shippedEngine.Scan(0, payload)
		state, _ := shippedEngine.Scan(0, payload[:cut])
		if state, _ = shippedEngine.Scan(state, payload[cut:]); state != whole || result["ok"] != nil && state != scanDone {
			t.Fatal("scan depends on the pieces, or misses the end")
		}
	})
}

// FuzzMisuse gives each export arguments that no SDK would.
func FuzzMisuse(f *testing.F) {
	for position, payload := range payloads(f) {
		if position%7 == 0 {
			event, _ := shippedEngine.Parse(payload, []byte([]string{"", asPacked}[position%2]))
			f.Add(event, []byte(requests[position%len(requests)]), uint32(position))
		}
	}
	f.Add([]byte(`{"tool_name":"Bash"}`), []byte(`{"caller":"codex","env":{"HOME":"/h","HOOKONCE_TIMEOUT":"9"}}`), uint32(0))
	f.Fuzz(func(t *testing.T, first, second []byte, state uint32) {
		serialized(t, first, second)
		if result, trap := shippedEngine.Parse(first, second); trap != nil || result[0] != 'o' {
			checked(t, result, trap)
		}
		if _, trap := shippedEngine.Scan(state, first); trap != nil {
			t.Fatal(trap)
		}
	})
}

// The first input reserves memory, the second a larger one, and the third outgrows that.
func TestLargeInputsKeepOneReservation(t *testing.T) {
	engine := &translatedEngine{}
	for _, each := range []struct {
		value      string
		isReserved bool
	}{
		{`"` + strings.Repeat("x", 400_000) + `"`, true},
		{`"` + strings.Repeat("x", 1_500_000) + `"`, true},
		{`[` + strings.Repeat("[0],", 200_000) + `0]`, false},
		{`0`, false},
	} {
		payload := `{"tool_name":"Bash","tool_input":{"command":"ls","more":` + each.value + `}}`
		event, err := Parse([]byte(payload), ParseOptions{Engine: engine})
		if err != nil || event.Commands[0] != "ls" {
			t.Fatal(err)
		}
		if isReserved := engine.reserved.bytes != nil; isReserved != each.isReserved {
			t.Errorf("after %d bytes, reserved is %v", len(payload), isReserved)
		}
	}
}
