package repo

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"syscall"

	"deliberate/internal/doc"
)

// MaxFileSize is the size of the largest file that is read or searched.
const MaxFileSize = 16 << 20

// headSize is how much of a file is read before the rest is thought worth it.
const headSize = 32 << 10

// A reader reads files one after another. It keeps its buffer and the last
// folder, which an [os.Root] would otherwise reopen level by level each time.
type reader struct {
	repo   *Repo
	dir    string
	folder *os.Root
	buf    bytes.Buffer
}

func (r *Repo) read(name string) (string, error) {
	rd := reader{repo: r}
	defer rd.close()
	return rd.text(name, nil)
}

func (rd *reader) close() {
	if rd.folder != nil {
		rd.folder.Close()
		rd.folder = nil
	}
}

// text returns the text of a mount or a file. To save decoding, it returns ""
// for a file that holds none of the needles.
func (rd *reader) text(name string, want needles) (string, error) {
	if m, ok := rd.repo.mounts[name]; ok {
		return blankKeys(m.Text), nil
	}
	data, err := rd.load(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", ErrNotFound
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return "", cause.Err // without the path on this machine
	}
	if err != nil {
		return "", err
	}
	if !isUTF16(data) && !want.in(data) {
		return "", nil
	}
	text, _, err := doc.Decode(data)
	if err != nil {
		return "", ErrBinary
	}
	return blankKeys(text), nil
}

// load returns a file's bytes, which are good until the next call.
func (rd *reader) load(name string) ([]byte, error) {
	f, size, err := rd.open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rd.buf.Reset()
	rd.buf.Grow(headSize + bytes.MinRead)
	n, err := rd.buf.ReadFrom(io.LimitReader(f, headSize))
	switch head := rd.buf.Bytes(); {
	case err != nil:
		return nil, err
	case !isUTF16(head) && bytes.IndexByte(head, 0) >= 0:
		return nil, ErrBinary
	case n < headSize:
		return head, nil
	case size > MaxFileSize:
		return nil, ErrTooLarge
	}
	rd.buf.Grow(int(size))
	if _, err = rd.buf.ReadFrom(io.LimitReader(f, MaxFileSize)); rd.buf.Len() > MaxFileSize {
		return nil, ErrTooLarge
	}
	return rd.buf.Bytes(), err
}

// open trusts nothing that the listing saw, since a file may have become a
// link or a FIFO meanwhile. A root follows links that stay inside it, and one
// of those could lead to a secret.
func (rd *reader) open(name string) (f *os.File, size int64, err error) {
	if dir := path.Dir(name); rd.folder == nil || rd.dir != dir {
		rd.close()
		if rd.repo.throughLink(dir) {
			return nil, 0, ErrLink
		}
		// With the final dot, only a folder can be opened.
		if rd.folder, err = rd.repo.root.OpenRoot(dir + "/."); err != nil {
			return nil, 0, err
		}
		rd.dir = dir
	}
	base := path.Base(name)
	seen, err := rd.folder.Lstat(base)
	switch {
	case err != nil:
		return nil, 0, err
	case seen.Mode()&fs.ModeSymlink != 0:
		return nil, 0, ErrLink
	case !seen.Mode().IsRegular():
		return nil, 0, ErrNotRegular
	}
	if f, err = rd.folder.OpenFile(base, os.O_RDONLY|syscall.O_NONBLOCK, 0); err != nil {
		return nil, 0, err
	}
	if opened, err := f.Stat(); err != nil || !os.SameFile(seen, opened) {
		f.Close()
		return nil, 0, errors.New("it was replaced while it was being opened")
	}
	return f, seen.Size(), nil
}

// isUTF16 spots the only encoding in which ASCII text is not ASCII bytes.
func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}
