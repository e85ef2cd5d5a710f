package journal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deliberate/internal/seat"
)

func TestDamageIsNamedByItsLine(t *testing.T) {
	const start = `{"start":{"version":1}}` + "\n"
	for text, want := range map[string]string{
		"":                                    "it is empty",
		`{"start":{"version":2,"seats":1}}`:   "format 2 is newer",
		`{"call":{}}`:                         "line 1 is damaged",
		start + start:                         "line 2 is damaged",
		start + `{"seat":"a"}`:                "line 2 is damaged",
		start + `{"stop":{"state":"done"}}`:   "line 2 is damaged",
		start + `{"ca` + "\n" + `{"call":{}}`: "line 2 is damaged",
	} {
		dir := t.TempDir()
		if text != "" {
			text += "\n"
		}
		if err := os.WriteFile(filepath.Join(dir, fileName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAnOverflowGivesASeatNoNewSteps(t *testing.T) {
	log := Imagine(Start{})
	log.add(Entry{Seat: "a", Key: "r1/a", Reply: &Reply{}})
	log.add(Entry{Seat: "a", Key: "r1/a", Fault: &Fault{Kind: seat.Overflow}})
	if got := log.Threads["a"]; got.Steps != 1 || got.Messages != nil {
		t.Errorf("got %+v", got)
	}
}
