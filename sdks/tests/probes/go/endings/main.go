package main

import (
	"bufio"
	"log"
	"os"
	"runtime"

	"hookonce"
)

// faultyEngine panics, or gives a result that is cut off.
type faultyEngine struct{ panics bool }

func (e faultyEngine) Parse(_, _ []byte) ([]byte, error) {
	if e.panics {
		panic("boom")
	}
	return []byte("o\xff\xff\x00\x00"), nil
}

func (e faultyEngine) Serialize(_, _ []byte) ([]byte, error) { return e.Parse(nil, nil) }

func (e faultyEngine) Scan(uint32, []byte) (uint32, error) {
	if e.panics {
		panic("boom")
	}
	return 0, nil
}

func main() {
	ending, onError := os.Args[1], hookonce.OnError(os.Args[2])
	switch ending {
	case "engine-panic", "engine-garbage":
		hookonce.ReadWith(faultyEngine{ending == "engine-panic"}, onError)
	case "read-panic":
		hookonce.Read(onError)
		panic("boom")
	}
	hookonce.Run(onError, func(*hookonce.HookEvent) (hookonce.Answer, error) {
		file, _ := os.Create("log")
		buffered := bufio.NewWriter(file)
		defer buffered.Flush()
		_, _ = buffered.WriteString("kept")
		switch ending {
		case "crash":
			panic("boom")
		case "goexit":
			runtime.Goexit()
		case "exit":
			log.Fatal("boom")
		case "thread":
			go panic("boom")
			select {}
		case "deadlock":
			select {}
		}
		return hookonce.Approve(), nil
	})
}
