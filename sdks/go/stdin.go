package hookonce

import (
	"errors"
	"io"
	"os"
	"time"
)

const (
	maxBytes   = 64 << 20
	pieceSize  = 64 << 10
	largeInput = 4 * pieceSize
	scanDone   = 0xFFFFFFFF
)

var (
	errSilence  = errors.New("the input is empty or cut off: stdin is open, and nothing came for 4 seconds")
	errTerminal = errors.New(`stdin is a terminal, and a hook expects an agent's JSON there. To try it: ` +
		`echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | HOOK`)
)

// readWithin gives up on a read that takes too long. Its buffer must not be used again after that.
func readWithin(buffer []byte, patience time.Duration) (int, error) {
	if size := readIfReady(buffer); size > 0 {
		return size, nil
	}
	type result struct {
		size int
		err  error
	}
	done := make(chan result, 1)
	go func() {
		size, err := os.Stdin.Read(buffer)
		done <- result{size, err}
	}()
	select {
	case read := <-done:
		return read.size, read.err
	case <-time.After(patience):
		return 0, errSilence
	}
}

// readStdin ends with the first complete value: some agents leave the pipe open after it.
func readStdin(engine Engine) (payload []byte, err error) {
	defer recoverAsError(&err)
	if isTerminal(os.Stdin) {
		return nil, errTerminal
	}
	payload = make([]byte, 0, pieceSize)
	for state := uint32(0); state != scanDone && len(payload) <= maxBytes && err == nil; {
		if len(payload) == cap(payload) {
			// Never released: a read that was given up, or an engine of the user's, may still hold it.
			payload = append(newPages(maxBytes + 1).bytes[:0], payload...)
		}
		piece := payload[len(payload):min(len(payload)+pieceSize, cap(payload))]
		var size int
		if size, err = readWithin(piece, 4*time.Second); size > 0 {
			payload = payload[:len(payload)+size]
			state, err = engine.Scan(state, piece[:size])
		}
	}
	if err == io.EOF {
		return payload, nil
	}
	return payload, err
}

// drainStdin lets the agent finish writing. One that cannot may count the hook as failed, and ignore its answer.
func drainStdin() {
	buffer := make([]byte, pieceSize)
	for deadline := time.Now().Add(2 * time.Second); !isTerminal(os.Stdin) && time.Now().Before(deadline); {
		if _, err := readWithin(buffer, 200*time.Millisecond); err != nil {
			return
		}
	}
}

func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}
