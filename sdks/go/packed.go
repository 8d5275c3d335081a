package hookonce

import (
	"encoding/binary"
	"encoding/json"
	"unsafe"
)

// headSize is a packed value's tag, and the length of its body.
const headSize = 5

// unpack gives the value at an offset in the packed form of BINDINGS.md, and where it ends.
// Its texts share the bytes, which therefore must not change.
func unpack(wire []byte, at int) (value any, end int) {
	tag, start := wire[at], at+headSize
	end = start + int(binary.LittleEndian.Uint32(wire[at+1:]))
	body := wire[start:end]
	switch tag {
	case 't', 'f':
		value = tag == 't'
	case 'd':
		value = json.Number(body)
	case 's':
		value = unsafe.String(unsafe.SliceData(body), len(body))
	case 'r':
		value, _ = unpack(wire, int(binary.LittleEndian.Uint32(body)))
	case 'a':
		items := []any{}
		for start < end {
			value, start = unpack(wire, start)
			items = append(items, value)
		}
		value = items
	case 'o':
		members := map[string]any{}
		for start < end {
			key, next := unpack(wire, start)
			members[textOf[string](key)], start = unpack(wire, next)
		}
		value = members
	}
	return value, end
}

// The rest gives each kind of field from an unpacked value, or its zero if that is absent.

func textOf[T ~string](value any) T {
	text, _ := value.(string)
	return T(text)
}

func flagOf(value any) bool { return value == true }

func numberOf(value any) int64 {
	text, _ := value.(json.Number)
	number, _ := text.Int64()
	return number
}

func objectOf(value any) map[string]any {
	members, _ := value.(map[string]any)
	return members
}

func optional[T any](value any, read func(any) T) *T {
	if value == nil {
		return nil
	}
	found := read(value)
	return &found
}

func listOf[T any](value any, read func(any) T) []T {
	items, _ := value.([]any)
	list := make([]T, len(items))
	for position, item := range items {
		list[position] = read(item)
	}
	return list
}

func optionalList[T any](value any, read func(any) T) *[]T {
	return optional(value, func(items any) []T { return listOf(items, read) })
}
