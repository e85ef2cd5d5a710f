package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"deliberate/internal/evidence"
	"deliberate/internal/journal"
	"deliberate/internal/repo"
	"deliberate/internal/run"
)

// A Ledger is the evidence that a result rests on. Each record ends with its
// ledger in a comment, so that it can be verified without its run.
type Ledger struct {
	Artifact string              `json:"artifact,omitempty"` // which no search for an absence includes
	Evidence []evidence.Citation `json:"evidence"`           // each at its true place
}

const ledgerMark = "<!-- deliberate:evidence "

// LedgerOf returns the citations in a result's detail and in its changes that
// have not fallen, each once. The artifact, and files that lay outside the code,
// were cited as they stood in the run, and are left out.
func LedgerOf(log *journal.Log, result *run.Result) (l Ledger) {
	if !log.Start.Artifact.Outside {
		l.Artifact = log.Start.Artifact.Path
	}
	if l.Artifact == "" && len(result.Outputs) > 0 && filepath.IsLocal(result.Outputs[0].Path) {
		l.Artifact = result.Outputs[0].Path // a plan that the run wrote names what is absent
	}
	var tree any
	data, _ := json.Marshal([]any{result.With(run.Standing), result.With(run.Proposed), result.Detail})
	_ = json.Unmarshal(data, &tree) // a result is stored as JSON, so neither can fail

	verdicts := verdictsIn(tree)
	slices.SortFunc(verdicts, func(a, b evidence.Verdict) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.End-b.End, cmp.Compare(a.Quote, b.Quote), cmp.Compare(a.Absent, b.Absent))
	})
	for _, v := range verdicts {
		outside := slices.ContainsFunc(log.Start.Mounts, func(m repo.Mount) bool { return m.Outside && m.Path == v.Path })
		if v.At = v.Place(); !outside && v.Path != log.Start.Artifact.Path {
			l.Evidence = append(l.Evidence, v.Citation)
		}
	}
	l.Evidence = slices.Compact(l.Evidence)
	return l
}

// verdictsIn finds the verdicts that hold anywhere in decoded JSON.
func verdictsIn(tree any) (found evidence.Verdicts) {
	children, _ := tree.([]any)
	if object, ok := tree.(map[string]any); ok {
		children = slices.Collect(maps.Values(object))
		var v evidence.Verdict
		if object["at"] != nil {
			if data, err := json.Marshal(object); err == nil && json.Unmarshal(data, &v) == nil && v.Holds() {
				return evidence.Verdicts{v}
			}
		}
	}
	for _, child := range children {
		found = append(found, verdictsIn(child)...)
	}
	return found
}

func (l Ledger) comment() string {
	if len(l.Evidence) == 0 {
		return ""
	}
	data, _ := json.Marshal(l) // only strings; it escapes the > that could end the comment
	return fmt.Sprintf("\n%s%s -->\n", ledgerMark, data)
}

// ReadLedger returns the ledger at the end of a record.
func ReadLedger(record string) (l Ledger, err error) {
	at := strings.LastIndex(record, "\n"+ledgerMark)
	if at < 0 {
		return l, errors.New("it is no record, or one that cites no code")
	}
	if err := json.NewDecoder(strings.NewReader(record[at+1+len(ledgerMark):])).Decode(&l); err != nil {
		return l, fmt.Errorf("its list of evidence is damaged: %w", err)
	}
	return l, nil
}

// WithoutLedger returns the part of a record that people read.
func WithoutLedger(record string) string {
	if at := strings.LastIndex(record, "\n"+ledgerMark); at >= 0 {
		return record[:at]
	}
	return record
}
