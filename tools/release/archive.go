package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"path"
	"testing/fstest"
	"time"
)

// tarball returns a .tar.gz that holds tree in the folder top.
func tarball(top string, tree files, at time.Time) ([]byte, error) {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	if err := w.AddFS(layOut(top, tree, at)); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return gzipped(b.Bytes()), nil
}

// zipped returns a .zip that holds tree in the folder top.
func zipped(top string, tree files, at time.Time) ([]byte, error) {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	if err := w.AddFS(layOut(top, tree, at)); err != nil {
		return nil, err
	}
	err := w.Close()
	return b.Bytes(), err
}

// layOut puts tree in the folder top, in memory, where no umask, owner or clock has a say.
func layOut(top string, tree files, at time.Time) fstest.MapFS {
	laid := fstest.MapFS{}
	for name, data := range tree {
		file := &fstest.MapFile{Data: data, Mode: 0o644, ModTime: at}
		if path.Dir(name) == "bin" {
			file.Mode = 0o755
		}
		name = path.Join(top, name)
		laid[name] = file
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			laid[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: at}
		}
	}
	return laid
}

func gzipped(data []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write(data) // a buffer takes every write
	_ = w.Close()
	return b.Bytes()
}
