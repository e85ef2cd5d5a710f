package evidence

import (
	"context"
	"errors"
	"strings"

	"deliberate/internal/repo"
)

// A Status says what has become of evidence that once held.
type Status string

// Only evidence that is gone makes a claim stale.
const (
	Holds Status = "holds"
	Moved Status = "moved"
	Gone  Status = "gone"
)

// A Standing is one citation against today's code.
type Standing struct {
	Citation        // At is where it held
	Status   Status `json:"status"`
	Now      string `json:"now,omitempty"` // where it has moved to
	Why      string `json:"why,omitempty"` // it is gone
}

// Recheck checks citations that once held, each at its true place, against the
// code as it is now. Its only error is ctx's.
func (c Checker) Recheck(ctx context.Context, citations []Citation) (all []Standing, err error) {
	c.Tracked = false
	for _, citation := range citations {
		all = append(all, c.recheck(ctx, citation))
	}
	return all, ctx.Err()
}

func (c Checker) recheck(ctx context.Context, was Citation) Standing {
	s := Standing{Citation: was, Status: Moved}
	at, _ := c.parse(was.At) // check reports a bad place
	now, err := c.check(ctx, was)
	if errors.Is(err, repo.ErrNotFound) && was.Quote != "" {
		// The file may have been moved or renamed.
		if there, e := c.check(ctx, Citation{At: c.View.Nearest(at.Path), Quote: was.Quote}); e == nil {
			now, err = there, nil
		}
	}
	switch {
	case errors.Is(err, errAmbiguous):
		s.Now = at.Path
	case err != nil:
		s.Status = Gone
		s.Why, _, _ = strings.Cut(err.Error(), ";") // the rest is advice to a seat
	case now.Place() == s.At:
		s.Status = Holds
	default:
		s.Now = now.Place()
	}
	return s
}
