package hookonce

import (
	"encoding/json"
	"strconv"
)

// members is the inside of a JSON object for the engine. Preparing encoding/json would slow every hook.
type members []byte

func (m members) raw(key string, value []byte) members {
	if len(m) > 0 {
		m = append(m, ',')
	}
	return append(append(appendQuoted(m, key), ':'), value...)
}

func (m members) text(key, text string) members {
	return m.raw(key, appendQuoted(nil, text))
}

func (m members) number(key string, number int64) members {
	return m.raw(key, strconv.AppendInt(nil, number, 10))
}

func (m members) object(key string, inner members) members {
	return m.raw(key, inner.closed())
}

func (m members) closed() []byte {
	return append(append([]byte{'{'}, m...), '}')
}

// appendQuoted leaves control characters as they are, which the engine allows.
func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for position := range len(text) {
		if text[position] == '"' || text[position] == '\\' {
			out = append(out, '\\')
		}
		out = append(out, text[position])
	}
	return append(out, '"')
}

func (a Answer) request() (members, error) {
	answer := members{}.text("action", string(a.Action))
	texts := []struct {
		key   string
		value *string
	}{
		{"message", unlessEmpty(a.Message)}, {"context", a.Context}, {"notice", unlessEmpty(a.Notice)},
		{"output", a.Output}, {"stdout", a.Stdout}, {"stderr", unlessEmpty(a.Stderr)},
	}
	for _, text := range texts {
		if text.value != nil {
			answer = answer.text(text.key, *text.value)
		}
	}
	if a.ExitCode != nil {
		answer = answer.number("exitCode", *a.ExitCode)
	}
	if a.Input != nil {
		input, err := json.Marshal(a.Input)
		if err != nil {
			return nil, &engineError{kind: "AnswerError", message: "the answer is not plain data: " + err.Error()}
		}
		answer = answer.raw("input", input)
	}
	return members{}.object("answer", answer), nil
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
