//go:build unix

package repo

import (
	"cmp"
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// open opens a regular file in f, and follows no link. Most of a search's time
// goes to system calls, and this takes two where an [os.Root] takes eight.
func (f *folder) open(name string) (_ io.ReadCloser, size int64, err error) {
	if f.self == nil {
		if f.self, err = f.Open("."); err != nil {
			return nil, 0, err
		}
	}
	fd, err := uninterrupted(func() (int, error) {
		return unix.Openat(int(f.self.Fd()), name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	})
	if err != nil {
		_, refusal := statRegular(f.Root, name) // systems differ in their error for a link
		return nil, 0, cmp.Or(refusal, err)
	}
	var stat unix.Stat_t
	_, err = uninterrupted(func() (int, error) { return 0, unix.Fstat(fd, &stat) })
	if err != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		_ = unix.Close(fd) // nothing was written
		return nil, 0, cmp.Or(err, ErrNotRegular)
	}
	return descriptor(fd), stat.Size, nil
}

// A descriptor is an open file that the runtime's poller knows nothing of.
type descriptor int

func (d descriptor) Read(p []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return unix.Read(int(d), p) })
	if n == 0 && err == nil && len(p) > 0 {
		return 0, io.EOF
	}
	return max(n, 0), err
}

func (d descriptor) Close() error { return unix.Close(int(d)) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
