package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"deliberate/internal/journal"
)

// Spent returns a run's time and cost in a few words.
func Spent(log *journal.Log) string {
	elapsed := log.Elapsed.Round(time.Second)
	if log.Elapsed < 10*time.Second {
		elapsed = log.Elapsed.Round(100 * time.Millisecond)
	}
	parts := []string{elapsed.String()}
	if log.Spend.Usage.Total() > 0 {
		parts = append(parts, Cost(log.Spend))
	}
	if log.Hosted() {
		parts = append(parts, "host seats' cost not known")
	}
	return strings.Join(parts, " · ")
}

// Cost returns tokens and dollars in a few words.
func Cost(s journal.Spend) string {
	tokens := humanize.Comma(int64(s.Usage.Total())) + " tokens"
	if s.Usage.CacheRead > 0 {
		tokens += fmt.Sprintf(" (%s cached)", humanize.Comma(int64(s.Usage.CacheRead)))
	}
	switch {
	case s.Unpriced && s.Dollars == 0:
		return tokens + " · price not known"
	case s.Unpriced:
		return fmt.Sprintf("%s · over $%.2f", tokens, s.Dollars)
	case s.Dollars > 0 && s.Dollars < 0.01:
		return fmt.Sprintf("%s · $%.4f", tokens, s.Dollars)
	}
	return fmt.Sprintf("%s · $%.2f", tokens, s.Dollars)
}

// Models names the models that really sat, each with its seats.
func Models(log *journal.Log) string {
	var models []string
	seats := map[string][]string{}
	for _, s := range log.Sittings() {
		if !slices.Contains(models, s.Model) {
			models = append(models, s.Model)
		}
		seats[s.Model] = append(seats[s.Model], s.Seat)
	}
	if len(models) == 0 {
		return "none answered"
	}
	for i, m := range models {
		models[i] = m + ": " + strings.Join(seats[m], ", ")
	}
	return strings.Join(models, " · ")
}
