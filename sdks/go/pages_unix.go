//go:build unix

package hookonce

import "syscall"

// pages is room that costs nothing until it is written. Go's heap gives no such promise:
// it clears the whole of a large slice if the collector has just freed the page that it starts on.
type pages struct {
	bytes    []byte
	isMapped bool
}

func newPages(size int) pages {
	mapped, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return pages{bytes: make([]byte, size)}
	}
	return pages{bytes: mapped, isMapped: true}
}

// release must come after the last use of the bytes.
func (p pages) release() {
	if p.isMapped {
		_ = syscall.Munmap(p.bytes)
	}
}
