package hookonce

import (
	"bytes"
	"encoding/binary"
	"errors"
	"sync"

	"hookonce/internal/generated"
)

// Engine is the calls of BINDINGS.md, without their pointers.
// Implement it to run hookonce.wasm on a runtime of your own. A result must be a copy: the SDK keeps it.
type Engine interface {
	Parse(payload, options []byte) ([]byte, error)
	Serialize(event, request []byte) ([]byte, error)
	Scan(state uint32, piece []byte) (uint32, error)
}

// translatedEngine is hookonce.wasm, translated to Go ahead of time.
type translatedEngine struct {
	lock   sync.Mutex
	module *generated.Module
	// reserved holds the module's memory, from a large input until the memory outgrows it.
	reserved pages
}

var shippedEngine Engine = &translatedEngine{}

func (e *translatedEngine) Parse(payload, options []byte) ([]byte, error) {
	room := 6 * len(payload) // the most that it usually needs
	if len(payload) > maxBytes {
		room = len(payload) // it is refused unread
	}
	return e.withResult((*generated.Module).Xparse, payload, options, room)
}

func (e *translatedEngine) Serialize(event, request []byte) ([]byte, error) {
	return e.withResult((*generated.Module).Xserialize, event, request, len(event))
}

func (e *translatedEngine) Scan(state uint32, piece []byte) (next uint32, err error) {
	err = e.call([][]byte{piece}, 0, func(in []int32) { next = uint32(e.module.Xscan(int32(state), in[0], in[1])) })
	return next, err
}

type export func(*generated.Module, int32, int32, int32, int32) int32

func (e *translatedEngine) withResult(call export, first, second []byte, room int) (result []byte, err error) {
	err = e.call([][]byte{first, second}, room, func(in []int32) {
		pointer := call(e.module, in[0], in[1], in[2], in[3])
		length := binary.LittleEndian.Uint32(e.memoryAt(pointer))
		result = bytes.Clone(e.memoryAt(pointer)[4 : 4+length])
		e.module.Xdealloc(pointer, int32(4+length))
	})
	return result, err
}

// call lends the inputs to the module, as a pointer and a length each.
func (e *translatedEngine) call(inputs [][]byte, room int, use func(in []int32)) (err error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	defer func() {
		if recover() != nil {
			e.module, err = nil, errors.New("the engine is out of memory")
		}
		if e.module == nil || cap(*e.module.Xmemory().Slice()) > cap(e.reserved.bytes) {
			e.replaceReserved(pages{})
		}
	}()
	if e.module == nil {
		e.module = generated.New()
	}
	e.reserve(room)
	var in []int32
	for _, input := range inputs {
		pointer := e.module.Xalloc(int32(len(input)))
		if pointer == 0 {
			panic("no room")
		}
		defer e.module.Xdealloc(pointer, int32(len(input)))
		copy(e.memoryAt(pointer), input)
		in = append(in, pointer, int32(len(input)))
	}
	use(in)
	return nil
}

// reserve spares the memory from being copied as it grows.
func (e *translatedEngine) reserve(room int) {
	memory := e.module.Xmemory().Slice()
	if room > cap(*memory) {
		larger := newPages(len(*memory) + room + 4<<20)
		*memory = append(larger.bytes[:0], *memory...)
		e.replaceReserved(larger)
	}
}

func (e *translatedEngine) replaceReserved(next pages) {
	e.reserved.release()
	e.reserved = next
}

func (e *translatedEngine) memoryAt(pointer int32) []byte {
	return (*e.module.Xmemory().Slice())[uint32(pointer):]
}
