// Package journal stores a run as an append-only file of JSON lines. All else
// that is known about a run is derived from it.
package journal

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"time"

	"deliberate/internal/doc"
	"deliberate/internal/repo"
	"deliberate/internal/run"
	"deliberate/internal/seat"
)

// Version is the format that this release writes, and the newest that it reads.
const Version = 1

// An Entry is one line of a journal. Exactly one of its pointers is set.
type Entry struct {
	Time time.Time `json:"time"`
	Seat string    `json:"seat,omitempty"`
	Key  string    `json:"key,omitempty"` // the request that it belongs to

	Start    *Start    `json:"start,omitempty"`
	Settings *Settings `json:"settings,omitempty"`
	Sent     *Sent     `json:"sent,omitempty"`
	Call     *Call     `json:"call,omitempty"`
	Reply    *Reply    `json:"reply,omitempty"`
	Fault    *Fault    `json:"fault,omitempty"`
	Answer   *Answer   `json:"answer,omitempty"`
	Decided  *Decided  `json:"decided,omitempty"`
	Write    *Write    `json:"write,omitempty"`
	Placed   *Placed   `json:"placed,omitempty"`
	Stop     *Stop     `json:"stop,omitempty"`
}

// Start is the first entry, and holds all that the run was given. Its paths are
// relative to the project where they lie in it, so that a project can move.
type Start struct {
	Version  int    `json:"version"`
	Protocol string `json:"protocol"`
	Project  string `json:"project"` // where the project was then
	Repo     string `json:"repo"`    // the code that seats read; empty if there is none
	// Commit is set if they read it as of that commit, and not as it is on disk.
	Commit string `json:"commit,omitempty"`
	// Record is the record's path, before any -r2.
	Record   string       `json:"record"`
	Artifact Artifact     `json:"artifact,omitzero"`
	Mounts   []repo.Mount `json:"mounts,omitempty"` // the other files that the user named, any spec first
	Seats    []Seat       `json:"seats"`
	NoApply  bool         `json:"no_apply,omitempty"`
	Settings Settings     `json:"settings"`
	// Input is the protocol's own.
	Input json.RawMessage `json:"input"`
}

// AllMounts returns the artifact, if there is one, and the other mounts.
func (s Start) AllMounts() []repo.Mount {
	if s.Artifact.Path == "" {
		return s.Mounts
	}
	return append([]repo.Mount{s.Artifact.Mount}, s.Mounts...)
}

// An Artifact is the text under discussion as the run found it.
type Artifact struct {
	repo.Mount
	File     string       `json:"file,omitempty"` // with links resolved; empty for stdin
	Encoding doc.Encoding `json:"encoding"`
}

// Name returns the artifact's path in the project, or only its name if it lies
// outside: records are committed, and must not tell where anyone's home is.
func (a Artifact) Name() string {
	if filepath.IsLocal(a.File) {
		return a.File
	}
	return a.Path
}

// A Seat is what one participant may read, and what it is handed unasked.
type Seat struct {
	Name      string         `json:"name"`
	Tier      string         `json:"tier,omitempty"`  // the class of model that suits it
	Tools     []string       `json:"tools,omitempty"` // all that it may call
	Territory repo.Territory `json:"territory,omitzero"`
	Dossier   []repo.Excerpt `json:"dossier,omitempty"` // most useful first
}

// Settings are what `resume` may change. Each resumption writes them anew.
type Settings struct {
	Model   string            `json:"model,omitempty"`
	Seats   map[string]string `json:"seats,omitempty"` // exceptions to Model
	Budget  Budget            `json:"budget"`
	Timeout time.Duration     `json:"timeout"` // of one model call
}

// ModelOf returns the model that fills a seat.
func (s Settings) ModelOf(name string) string { return cmp.Or(s.Seats[name], s.Model) }

// A Budget limits a whole run. A zero field sets no limit.
type Budget struct {
	Dollars float64 `json:"dollars,omitempty"`
	Tokens  int     `json:"tokens,omitempty"`
	// Strict is set when the user asked for Dollars. A model with no known price
	// is then refused, where the default limit merely cannot count it.
	Strict bool `json:"strict,omitempty"`
}

// Covers reports whether s is within the budget.
func (b Budget) Covers(s Spend) bool {
	return (b.Dollars == 0 || s.Dollars <= b.Dollars) && (b.Tokens == 0 || s.Usage.Total() <= b.Tokens)
}

// Sent is a message from the engine to a model: a prompt, or tool results.
type Sent struct {
	System  string       `json:"system,omitempty"` // set when it opens a conversation
	Message seat.Message `json:"message"`
	Shown   []repo.Span  `json:"shown,omitempty"`
}

// Call says that a request is about to leave. A [Reply] or a [Fault] follows,
// unless the process dies first.
type Call struct {
	Model string `json:"model"`
}

// Spend is what one or more calls used.
type Spend struct {
	Usage    seat.Usage `json:"usage,omitzero"`
	Dollars  float64    `json:"dollars,omitempty"`
	Unpriced bool       `json:"unpriced,omitempty"` // Dollars leaves out a model with no known price
}

// Plus returns the sum of s and t.
func (s Spend) Plus(t Spend) Spend {
	return Spend{s.Usage.Plus(t.Usage), s.Dollars + t.Dollars, s.Unpriced || t.Unpriced}
}

// Reply is a model's message.
type Reply struct {
	Spend
	Model   string       `json:"model"`          // what really answered
	Note    string       `json:"note,omitempty"` // why that is not what was asked for
	Message seat.Message `json:"message,omitzero"`
}

// Fault is a call that failed.
type Fault struct {
	Spend
	Kind   seat.FaultKind `json:"kind"`
	Detail string         `json:"detail"`
	Wait   time.Duration  `json:"wait,omitempty"` // before the next try; zero if there is none
}

// Answer is an attempt at a request. One that is not Final gets a repair.
type Answer struct {
	run.Answer
	Final bool `json:"final,omitempty"`
	Host  bool `json:"host,omitempty"` // it came through `submit`
}

// Decided is one use of `decide`.
type Decided struct {
	Decisions []run.Decision `json:"decisions,omitempty"`
	Apply     bool           `json:"apply,omitempty"` // write the artifact, even under NoApply or after undo
}

// Write says that the artifact is about to be replaced.
type Write struct {
	From  string     `json:"from"` // digests of the file
	To    string     `json:"to"`
	Edits []doc.Edit `json:"edits,omitempty"` // those that it then holds
	// Merged is set when the file also holds changes made by hand. Undo then
	// brings back Restore, and refuses if there is none.
	Merged  bool   `json:"merged,omitempty"`
	Restore []byte `json:"restore,omitempty"`
	Undo    bool   `json:"undo,omitempty"`
}

// Placed says that a file of the run's own, such as its record, is about to be written.
type Placed struct {
	Path   string `json:"path"`
	Digest string `json:"digest"`
}

// Stop says that the engine has done all that it can for now.
type Stop struct {
	State State `json:"state"`
	// Causes say what went wrong, one to a seat, when State is Stopped.
	Causes  []string     `json:"causes,omitempty"`
	Hint    string       `json:"hint,omitempty"`    // the flags that would help `resume`
	Stalled bool         `json:"stalled,omitempty"` // the protocol gave up, and `resume` tries again
	Hosts   []string     `json:"hosts,omitempty"`   // the host seats that it waits for
	Choices []run.Choice `json:"choices,omitempty"` // the decisions that it waits for
	Result  *run.Result  `json:"result,omitempty"`
	Applied bool         `json:"applied,omitempty"` // the artifact holds the revision
	Beside  string       `json:"beside,omitempty"`  // where the revision is, if the artifact had changed
	Record  string       `json:"record,omitempty"`
	Files   []string     `json:"files,omitempty"` // where the result's outputs went
}

// A State is where a run stands.
type State string

// Running is never stored: it is a run that a process holds.
const (
	Running State = "running"
	Waiting State = "waiting"
	Stopped State = "stopped"
	Done    State = "done"
)
