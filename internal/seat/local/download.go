package local

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
)

// A remote is a file to download.
type remote struct {
	url  string
	size int64  // zero when unknown
	sum  string // in hexadecimal: its SHA-256, or its shorter git blob id
}

var validSum = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// download brings files into dir and returns their paths, all verified.
//
// A file is stored under its sum, so whatever an interrupted download left
// there is the start of the same content, and only the rest is fetched.
func download(ctx context.Context, dir string, files []remote, report func(done, total int64)) (paths []string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	var before, total int64
	for _, f := range files {
		total += f.size
	}
	for _, f := range files {
		if !validSum.MatchString(f.sum) {
			return nil, fmt.Errorf("download %s: no checksum is published", path.Base(f.url))
		}
		dest := filepath.Join(dir, f.sum)
		if err := f.fetch(ctx, dest, func(done, size int64) { report(before+done, max(total, size)) }); err != nil {
			return nil, fmt.Errorf("download %s: %w", path.Base(f.url), err)
		}
		before += f.size
		paths = append(paths, dest)
	}
	return paths, nil
}

func (r remote) fetch(ctx context.Context, dest string, report func(done, size int64)) error {
	if r.matches(dest) {
		return nil
	}
	if err := r.resume(ctx, dest, report); err != nil {
		return err
	}
	if !r.matches(dest) {
		return errors.Join(errors.New("the content does not match its checksum"), os.Remove(dest))
	}
	return nil
}

// resume appends to dest what it lacks.
func (r remote) resume(ctx context.Context, dest string, report func(done, size int64)) error {
	var have int64
	if info, err := os.Stat(dest); err == nil {
		have = info.Size()
	}
	resp, err := get(ctx, r.url, have)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	mode := os.O_APPEND
	if resp.StatusCode != http.StatusPartialContent {
		have, mode = 0, os.O_TRUNC
	}
	f, err := os.OpenFile(dest, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return err
	}
	size := have + resp.ContentLength
	_, err = io.Copy(f, io.TeeReader(resp.Body, tally(func(n int) {
		have += int64(n)
		report(have, size)
	})))
	return errors.Join(err, f.Close())
}

// A tally is told the length of each write.
type tally func(n int)

func (t tally) Write(p []byte) (int, error) {
	t(len(p))
	return len(p), nil
}

// get requests address from a byte offset on. The server may send all of it
// instead, and does when the offset lies beyond its end.
func get(ctx context.Context, address string, offset int64) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	resp, err := http.DefaultClient.Do(req)
	// These words go into a record that people commit, so they leave out the
	// user's name server and the whole URL.
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		err = errors.New("the name does not resolve")
	} else if cause, ok := errors.AsType[*url.Error](err); ok {
		err = cause.Err
	}
	if err != nil {
		return nil, fmt.Errorf("reach %s: %w", req.URL.Host, err)
	}
	if resp.StatusCode == http.StatusOK || resp.StatusCode == http.StatusPartialContent {
		return resp, nil
	}
	resp.Body.Close()
	if resp.StatusCode == http.StatusRequestedRangeNotSatisfiable && offset > 0 {
		return get(ctx, address, 0)
	}
	return nil, fmt.Errorf("%s answered %s", req.URL.Host, resp.Status)
}

// matches reports whether the file at path can be read and has r's sum.
func (r remote) matches(path string) bool {
	h := sha256.New()
	if len(r.sum) == hex.EncodedLen(sha1.Size) {
		h = sha1.New()
		fmt.Fprintf(h, "blob %d\x00", r.size)
	}
	sum, err := sumOf(h, path)
	return err == nil && sum == r.sum
}

// sumOf feeds the file at path to h, and returns the sum in hexadecimal.
func sumOf(h hash.Hash, path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	_, err = io.Copy(h, f)
	return hex.EncodeToString(h.Sum(nil)), err
}
