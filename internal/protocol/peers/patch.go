package peers

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"deliberate/internal/doc"
	"deliberate/internal/evidence"
	"deliberate/internal/repo"
	"deliberate/internal/run"
)

// A Proposed edit is one that the patch holds.
type Proposed struct {
	Seat   string `json:"seat"`
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// implement asks each owner for the edits that the resolution calls for. They
// take turns, so that the second can fit its edits to the first's.
func (d *debate) implement() error {
	for i, peer := range d.Peers {
		if len(peer.Owns) == 0 || d.Resolution.Outcome == Unresolved {
			continue
		}
		reply, err := run.Insist(d.run, run.Question[Edits]{
			Key: "edit/" + peer.Name, Seat: peer.Name, Kind: "edit",
			Data: struct {
				Resolution  *Resolution
				Owns, Other []string
				Patch       string
			}{d.Resolution, peer.Owns, d.Peers[1-i].Owns, d.patch},
			Check: func(e Edits, _ evidence.Verdicts) []string {
				_, p := peer.patch(e.Edits, d.Peers[1-i])
				p.unless(e.Edits != nil, "edits is missing; give an empty list if nothing needs to change")
				return p
			},
		})
		if err != nil {
			return err
		}
		patch, _ := peer.patch(reply.Value.Edits, d.Peers[1-i])
		d.patch += patch
		for _, e := range reply.Value.Edits {
			d.Edits = append(d.Edits, Proposed{peer.Name, e.File, e.Reason})
		}
	}
	return nil
}

// patch returns edits as a unified diff that keeps each file's own line ends.
func (peer Peer) patch(edits []Edit, other Peer) (patch string, p problems) {
	edited := map[string]string{}
	for i, e := range edits {
		text, ok := edited[e.File]
		if !ok {
			text = peer.Texts[e.File]
		}
		text, err := e.apply(text)
		if refusal := peer.mayEdit(e.File, other); refusal != nil {
			err = refusal
		}
		p.unless(err == nil, "edit %d, of %q: %v", i+1, e.File, err)
		edited[e.File] = text
	}
	for _, file := range slices.Sorted(maps.Keys(edited)) {
		// The tab tells git where a name with spaces ends.
		from, to := "a/"+file+"\t", "b/"+file+"\t"
		original, exists := peer.Texts[file]
		if !exists {
			from = "/dev/null"
		}
		patch += udiff.Unified(from, to, original, edited[file])
	}
	return patch, p
}

func (e Edit) apply(text string) (string, error) {
	switch {
	case strings.ContainsRune(e.After, 0):
		return text, errors.New("after is not text")
	case text == "" && (e.Before != "" || e.After == ""):
		return text, errors.New("the file is new or empty; leave before empty, and give its text in after")
	case text == "":
		return e.After, nil
	}
	edited, _, err := doc.Propose(text).Replace("edit", e.Before, e.After)
	return edited.Text(), err
}

func (peer Peer) mayEdit(file string, other Peer) error {
	clean, err := repo.Clean(file)
	switch {
	case err != nil:
		return err
	case clean != file || path.Clean(file) != file || strings.ContainsFunc(file, unicode.IsControl):
		return errors.New("give the plain path from the repository's root")
	case slices.Contains(strings.Split(strings.ToLower(file), "/"), ".git"), !repo.Matches(peer.Owns, file), repo.Matches(other.Owns, file):
		return fmt.Errorf("it is not yours alone; you own %s", strings.Join(peer.Owns, ", "))
	case slices.Contains(peer.Locked, file):
		return errors.New("it is not plain UTF-8 text, or holds a key, and cannot be patched")
	}
	return nil
}
