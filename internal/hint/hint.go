// Package hint attaches the way out to an error.
package hint

import (
	"errors"
	"fmt"
)

type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

// With returns err together with advice on what to do about it.
func With(err error, format string, args ...any) error {
	return hinted{err, fmt.Sprintf(format, args...)}
}

// Of returns the outermost advice attached to err, or "".
func Of(err error) string {
	h, _ := errors.AsType[hinted](err)
	return h.hint
}
