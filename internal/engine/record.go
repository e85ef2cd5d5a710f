package engine

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"deliberate/internal/journal"
	"deliberate/internal/report"
	"deliberate/internal/run"
)

// conclude writes the result's outputs and the record, and journals the stop.
func (s *Session) conclude(stop journal.Stop) (err error) {
	stop.Files = nil
	for _, out := range stop.Result.Outputs {
		path, err := s.output(out, stop)
		if err != nil {
			return err
		}
		stop.Files = append(stop.Files, path)
	}
	if stop.Record, err = s.output(run.Output{Path: s.Log().Start.Record, Protocol: &s.protocol, Result: stop.Result}, stop); err != nil {
		return err
	}
	return s.append(journal.Entry{Stop: &stop})
}

// output writes one file, and returns its path as the journal stores it. Nothing
// that was paid for is lost: a file that cannot go to its place stays with the run.
func (s *Session) output(out run.Output, stop journal.Stop) (placed string, err error) {
	log, data := s.Log(), []byte(out.Text)
	if out.Protocol != nil {
		part := stop
		if part.Result = out.Result; out.Result != stop.Result && stop.State == journal.Stopped {
			part.State = journal.Waiting // the stage itself has finished
		}
		if data, err = report.Record(*out.Protocol, log, part); err != nil {
			return "", err
		}
	}
	path, err := log.Writable(out.Path)
	if err == nil {
		err = makeFolder(log.Project(), filepath.Dir(path))
	}
	if err == nil && out.Replace {
		err = s.keepEarlier(path, data)
	}
	if err == nil {
		if placed, err = s.place(path, data, 0o644, stop.Files...); err == nil {
			return placed, nil
		}
	}
	stop.Result.Notes = append(stop.Result.Notes, fmt.Sprintf("%s could not be written, and is in the run's folder: %v.", out.Path, err))
	return s.place(filepath.Join(log.Dir, filepath.Base(out.Path)), data, 0o600, stop.Files...)
}

// keepEarlier frees path for data by renaming what is there to path.v1, or the
// next free number. The run's own file needs no keeping.
func (s *Session) keepEarlier(path string, data []byte) error {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || s.owns(path) {
		return nil //nolint:nilerr // There is no file to keep, and place deals with the rest.
	}
	// Once the run has written this text, what stands there now is the user's later work.
	if s.Log().Wrote(path, data) {
		return nil
	}
	for n := 1; ; n++ {
		if earlier := numbered(path, ".v", n); !exists(earlier) {
			return os.Rename(path, earlier)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func numbered(path, mark string, n int) string {
	ext := filepath.Ext(path)
	return fmt.Sprintf("%s%s%d%s", strings.TrimSuffix(path, ext), mark, n, ext)
}

// owns reports whether the file at path is as this run wrote it.
func (s *Session) owns(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && s.Log().Wrote(path, data)
}

// makeFolder makes dir. One in the project may not lead out of it through a link.
func makeFolder(project, dir string) error {
	rel := journal.Rel(project, dir)
	if filepath.IsAbs(rel) {
		return os.MkdirAll(dir, 0o777)
	}
	root, err := os.OpenRoot(project)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.MkdirAll(filepath.FromSlash(rel), 0o777)
}

// place writes data at path, or at the first of path-r2, path-r3, … that is
// free. The only file that it replaces is this run's own, unchanged since, and
// not among those taken by its other outputs.
func (s *Session) place(path string, data []byte, mode fs.FileMode, taken ...string) (string, error) {
	free := path
	for n := 2; exists(free) && !s.owns(free) || slices.Contains(taken, journal.Rel(s.Log().Project(), free)); n++ {
		free = numbered(path, "-r", n)
	}
	stored := journal.Rel(s.Log().Project(), free)
	if err := s.append(journal.Entry{Placed: &journal.Placed{Path: stored, Digest: journal.Digest(data)}}); err != nil {
		return "", err
	}
	if err := atomic.WriteFile(free, bytes.NewReader(data)); err != nil {
		return "", err
	}
	return stored, os.Chmod(free, mode)
}
