package repo

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// An object is an entry of a commit's tree.
type object struct {
	mode, id string
	size     int64
}

func (o object) regular() bool { return strings.HasPrefix(o.mode, "100") }

// listCommit notes all that the commit holds under the root, and returns the
// regular files that are not secret.
func (r *Repo) listCommit(commit string) (files []File, err error) {
	records, err := gitList(r.dir, "ls-tree", "-r", "-l", "-z", "--end-of-options", commit)
	r.objects = map[string]object{}
	for _, record := range records {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about) // mode, type, id, size
		if len(fields) != 4 {
			return nil, fmt.Errorf("git printed %q for a file", record)
		}
		o := object{mode: fields[0], id: fields[2]}
		o.size, _ = strconv.ParseInt(fields[3], 10, 64) // a submodule has none
		if r.objects[name] = o; o.regular() && listable(name) && filepath.IsLocal(name) {
			files = append(files, File{name, o.size})
		}
	}
	return files, err
}

// inCommit reports whether the commit holds a file or a folder at path.
func (r *Repo) inCommit(path string) bool {
	for name := range r.objects {
		if name == path || strings.HasPrefix(name, path+"/") {
			return true
		}
	}
	return false
}

// A catFile is a git process that hands out objects as they are stored, with no
// filter or conversion.
type catFile struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startCatFile(dir string) (*catFile, error) {
	cmd := gitCommand(context.Background(), dir, "cat-file", "--batch")
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &catFile{cmd, in, bufio.NewReader(out)}, nil
}

func (c *catFile) close() {
	_ = c.cmd.Process.Kill() // it only reads, and may be in the middle of an object
	_ = c.cmd.Wait()
}

// loadObject is [reader.load] for a file of a commit.
func (rd *reader) loadObject(name string) (_ []byte, err error) {
	o, ok := rd.repo.objects[name]
	switch {
	case !ok:
		return nil, fs.ErrNotExist
	case o.size > MaxFileSize:
		return nil, ErrTooLarge
	case rd.cat == nil:
		if rd.cat, err = startCatFile(rd.repo.dir); err != nil {
			return nil, err
		}
	}
	if _, err := fmt.Fprintln(rd.cat.in, o.id); err != nil {
		return nil, err
	}
	if header, _ := rd.cat.out.ReadString('\n'); header != fmt.Sprintf("%s blob %d\n", o.id, o.size) {
		return nil, fmt.Errorf("git does not have its object %s", o.id)
	}
	rd.buf.Reset()
	if _, err := io.CopyN(&rd.buf, rd.cat.out, o.size+1); err != nil { // a newline follows
		return nil, err
	}
	data := rd.buf.Bytes()[:o.size]
	if isBinary(data[:min(len(data), headSize)]) {
		return nil, ErrBinary
	}
	return data, nil
}
