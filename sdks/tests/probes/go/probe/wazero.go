package main

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

//go:embed hookonce.wasm
var wasm []byte

// wazeroEngine runs the shipped module on another runtime. It lives for one hook, so it frees nothing.
type wazeroEngine struct{ api.Module }

func newWazeroEngine() wazeroEngine {
	// The interpreter, so that no start pays for compiling to machine code.
	runtime := wazero.NewRuntimeWithConfig(context.Background(), wazero.NewRuntimeConfigInterpreter())
	return wazeroEngine{must(runtime.Instantiate(context.Background(), wasm))}
}

func (e wazeroEngine) call(name string, numbers []uint64, inputs ...[]byte) uint32 {
	for _, input := range inputs {
		pointer := e.call("alloc", []uint64{uint64(len(input))})
		e.Memory().Write(pointer, input)
		numbers = append(numbers, uint64(pointer), uint64(len(input)))
	}
	return uint32(must(e.ExportedFunction(name).Call(context.Background(), numbers...))[0])
}

func (e wazeroEngine) result(name string, first, second []byte) ([]byte, error) {
	fmt.Fprintln(os.Stderr, "own", name)
	pointer := e.call(name, nil, first, second)
	length, _ := e.Memory().ReadUint32Le(pointer)
	text, _ := e.Memory().Read(pointer+4, length)
	return bytes.Clone(text), nil
}

func (e wazeroEngine) Parse(payload, options []byte) ([]byte, error) {
	return e.result("parse", payload, options)
}

func (e wazeroEngine) Serialize(event, request []byte) ([]byte, error) {
	return e.result("serialize", event, request)
}

func (e wazeroEngine) Scan(state uint32, piece []byte) (uint32, error) {
	return e.call("scan", []uint64{uint64(state)}, piece), nil
}
