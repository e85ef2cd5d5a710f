package tool

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"deliberate/internal/repo"
)

// read shows the requested ranges in order until the page is full. One refused
// file does not cost the others; the call fails only if all are refused.
func read(ctx context.Context, v *repo.View, a arguments, p *page) error {
	if len(a.Files) == 0 {
		return errors.New(`files is empty; give at least one path, as in {"files":["README.md"]}`)
	}
	var rest []string
	refused := 0
	for i, request := range a.Files {
		if err := ctx.Err(); err != nil {
			return err
		}
		left, err := readRange(v, request, p)
		if err != nil {
			refused++
			if !p.add(fmt.Sprintf("[refused: %s]\n", repo.Clip(err.Error(), 0, noteSize))) {
				left = request
			}
		}
		if left != "" {
			rest = append([]string{left}, a.Files[i+1:]...)
			break
		}
	}
	if rest != nil {
		p.note("paged: for the rest, read %s", strings.Join(rest, ", "))
	}
	if refused == len(a.Files) {
		return errors.New(strings.TrimSpace(p.text.String()))
	}
	return nil
}

// readRange adds what fits of one request, and returns the request for the rest.
func readRange(v *repo.View, request string, p *page) (rest string, err error) {
	span, err := parseRange(v, request)
	if err != nil {
		return "", err
	}
	text, err := v.Read(span.Path)
	if err != nil {
		return "", err
	}
	lines := repo.Lines(text)
	if len(lines) == 0 {
		if !p.add(fmt.Sprintf("[%s is empty]\n", span.Path)) {
			return request, nil
		}
		return "", nil
	}
	if span.From > len(lines) {
		return "", fmt.Errorf("%s ends at line %d", span.Path, len(lines))
	}
	span.To = min(span.To, len(lines))
	fits := span
	room := p.room() - len(span.Place()+"\n\n")
	for fits.To = span.From - 1; fits.To < span.To; fits.To++ {
		if room -= len(repo.Numbered(fits.To+1, lines[fits.To])); room < 0 {
			break
		}
	}
	if fits.To >= fits.From {
		excerpt := repo.Excerpt{Span: fits, Text: strings.Join(lines[fits.From-1:fits.To], "\n") + "\n"}
		p.add(excerpt.String() + "\n")
		p.show(fits)
	}
	if span.From = fits.To + 1; span.From <= span.To {
		return span.Place(), nil
	}
	return "", nil
}

var rangeSuffix = regexp.MustCompile(`:(\d+)(-(\d*))?$`)

func parseRange(v *repo.View, request string) (span repo.Span, err error) {
	span.From, span.To = 1, math.MaxInt
	if m := rangeSuffix.FindStringSubmatch(request); m != nil && !v.Has(request) {
		// A number too large to parse comes back as the largest there is.
		span.From, _ = strconv.Atoi(m[1])
		if m[2] == "" {
			span.To = span.From
		} else if m[3] != "" {
			span.To, _ = strconv.Atoi(m[3])
		}
		if span.From = max(span.From, 1); span.To < span.From {
			return span, fmt.Errorf("%s: lines count from 1, and a range runs upwards", request)
		}
		request = strings.TrimSuffix(request, m[0])
	}
	span.Path, err = repo.Clean(request)
	return span, err
}
