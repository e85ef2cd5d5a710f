package simulation

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"deliberate/internal/journal"
	"deliberate/internal/report"
)

var fieldName = regexp.MustCompile(`[{,]"[a-z_]+":`)

// Random bytes are seldom JSON, so this replaces one value of a golden journal,
// counted from the end, where the result is.
func FuzzADamagedJournalIsRefusedOrShown(f *testing.F) {
	paths := goldens(f)
	for i, value := range []string{"null", "{}", "[]", "[{}]", "[null]", `""`, `"done"`, "-1", "1e9", "{"} {
		f.Add(uint8(i), uint16(7*i), value)
	}
	f.Fuzz(func(t *testing.T, which uint8, field uint16, value string) {
		text := read(t, paths[int(which)%len(paths)])
		fields := fieldName.FindAllStringIndex(text, -1)
		at := fields[len(fields)-1-int(field)%len(fields)][1]
		var old json.RawMessage
		must(t, json.NewDecoder(strings.NewReader(text[at:])).Decode(&old))
		log, err := journal.Read(store(t, []byte(text[:at]+value+text[at+len(old):])))
		if err != nil {
			return
		}
		if stop := log.Status(); stop.State == journal.Done && stop.Result == nil {
			t.Error("the run is done, and has no result")
		}
		_, err = json.Marshal(report.Summarise(log))
		must(t, err)
		_, err = render(log)
		must(t, err)
	})
}
