//go:build !unix

package hookonce

// pages is on Go's heap here, which may clear all of it at once.
type pages struct{ bytes []byte }

func newPages(size int) pages { return pages{make([]byte, size)} }

func (pages) release() {}
