//go:build !unix

package repo

import (
	"errors"
	"io"
	"os"
)

// open opens a regular file in f, and follows no link.
func (f *folder) open(name string) (_ io.ReadCloser, size int64, err error) {
	seen, err := statRegular(f.Root, name)
	if err != nil {
		return nil, 0, err
	}
	file, err := f.Open(name)
	if err != nil {
		return nil, 0, err
	}
	opened, err := file.Stat()
	if err != nil || !os.SameFile(seen, opened) {
		file.Close()
		return nil, 0, errors.New("it was replaced while it was being opened")
	}
	return file, opened.Size(), nil
}
