package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"deliberate/internal/journal"
	"deliberate/internal/report"
)

// record writes the run's record, and returns its path as the journal stores it.
func (s *Session) record(stop journal.Stop) (string, error) {
	log := s.Log()
	text, err := report.Record(s.protocol, log, stop)
	if err != nil {
		return "", err
	}
	path, err := log.Writable(log.Start.Record)
	if err == nil {
		err = makeFolder(log.Project(), filepath.Dir(path))
	}
	if err == nil {
		if path, err = s.place(path, text, 0o644); err == nil {
			return path, nil
		}
	}
	// A record is always written, so one that cannot go to its place stays with the run.
	stop.Result.Notes = append(stop.Result.Notes, fmt.Sprintf("The record could not be written to %s: %v.", log.Start.Record, err))
	return s.place(filepath.Join(log.Dir, filepath.Base(log.Start.Record)), text, 0o600)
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
// free. The only file that it replaces is this run's own, unchanged since.
func (s *Session) place(path string, data []byte, mode fs.FileMode) (string, error) {
	log, ext := s.Log(), filepath.Ext(path)
	for n, candidate := 2, path; ; n, candidate = n+1, fmt.Sprintf("%s-r%d%s", strings.TrimSuffix(path, ext), n, ext) {
		stored := journal.Rel(log.Project(), candidate)
		switch info, err := os.Lstat(candidate); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return "", err
		case !info.Mode().IsRegular():
			continue
		default:
			old, err := os.ReadFile(candidate)
			if err != nil || !slices.Contains(log.Placed, journal.Placed{Path: stored, Digest: digest(old)}) {
				continue
			}
		}
		if err := s.append(journal.Entry{Placed: &journal.Placed{Path: stored, Digest: digest(data)}}); err != nil {
			return "", err
		}
		if err := atomic.WriteFile(candidate, bytes.NewReader(data)); err != nil {
			return "", err
		}
		return stored, os.Chmod(candidate, mode)
	}
}
