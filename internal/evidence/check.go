package evidence

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"deliberate/internal/repo"
)

// A Checker checks the citations of one seat.
type Checker struct {
	View *repo.View
	// Artifact is the path of the mount under discussion. Every seat may cite
	// it, and no folder's search includes it.
	Artifact string
	// Shown holds the lines that the seat has been given. It applies only when
	// Tracked, and mounts always count as shown.
	Shown   []repo.Span
	Tracked bool
}

// Check returns a verdict for each citation, in order. Its only error is ctx's.
func (c Checker) Check(ctx context.Context, citations []Citation) (Verdicts, error) {
	var verdicts Verdicts
	for _, citation := range citations {
		v, problem := c.check(ctx, citation)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if v.Citation = citation; problem != nil {
			v.Problem = problem.Error()
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

func (c Checker) check(ctx context.Context, citation Citation) (Verdict, error) {
	quote, absent := squeeze(citation.Quote), squeeze(citation.Absent)
	switch {
	case quote != "" && absent != "":
		return Verdict{}, errors.New("it has both quote and absent; make them two citations")
	case quote == "" && absent == "":
		return Verdict{}, errors.New("it has neither quote nor absent; give the text that stands there, or the text that does not")
	}
	at, err := c.parse(citation.At)
	if err != nil {
		return Verdict{}, err
	}
	if at.Path == c.Artifact {
		c.View = c.whole()
	}
	if quote != "" {
		return c.checkQuote(at, quote)
	}
	if err := c.checkAbsence(ctx, at.Path, absent); err != nil {
		return Verdict{}, err
	}
	return Verdict{Path: at.Path}, nil
}

func (c Checker) whole() *repo.View { return c.View.Repo().View(repo.Territory{}) }

// lineSuffix matches :88, :88-90, #L88, #L88-L90, and a compiler's :88:5.
var lineSuffix = regexp.MustCompile(`(?::\s*L?|#L)(\d+)(?::\d+|\s*[-–]\s*L?(\d+))?$`)

// parse reads a citation's place. From and To are 0 when it names no line.
func (c Checker) parse(at string) (span repo.Span, err error) {
	at = strings.TrimSpace(at)
	if at == "" {
		return span, errors.New(`at is empty; give path:line, or for an absence a file, a folder or "."`)
	}
	if m := lineSuffix.FindStringSubmatch(at); m != nil && !c.View.Has(at) {
		at = strings.TrimSuffix(at, m[0])
		// A number that is missing or out of range is just a wrong line.
		span.From, _ = strconv.Atoi(m[1])
		span.To, _ = strconv.Atoi(m[2])
		span.To = max(span.From, span.To)
	}
	span.Path, err = repo.Clean(at)
	return span, err
}
