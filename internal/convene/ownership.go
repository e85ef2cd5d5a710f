package convene

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"deliberate/internal/ground"
	"deliberate/internal/hint"
	"deliberate/internal/protocol/peers"
	"deliberate/internal/repo"
)

// MaxOwned bounds the text that one peer may edit, in bytes. The run stores it all.
const MaxOwned = 8 << 20

// grantFiles gives each peer the files that it alone may edit.
func grantFiles(root string, owners []ground.Claim, pair *[2]peers.Peer) error {
	code, err := repo.Open(root)
	if err != nil {
		return err
	}
	defer code.Close()
	for _, owner := range owners {
		i := slices.IndexFunc(pair[:], func(p peers.Peer) bool { return p.Name == nameFrom(owner.Name) })
		if i < 0 {
			return hint.With(fmt.Errorf("--allow-edits names %q, who is not a peer", owner.Name), "the peers are %s and %s", pair[0].Name, pair[1].Name)
		}
		for _, glob := range owner.Globs {
			if !repo.ValidGlob(glob) || !slices.ContainsFunc(code.Files(), func(f repo.File) bool { return repo.Matches([]string{glob}, f.Path) }) {
				return hint.With(fmt.Errorf("--allow-edits %s=%s matches no file", owner.Name, glob),
					"globs start at %s, ** crosses folders, and secret and git-ignored files do not count", root)
			}
		}
		pair[i].Owns = append(pair[i].Owns, owner.Globs...)
	}
	for _, f := range code.Files() {
		if repo.Matches(pair[0].Owns, f.Path) && repo.Matches(pair[1].Owns, f.Path) {
			return hint.With(fmt.Errorf("both %s and %s would own %s", pair[0].Name, pair[1].Name, f.Path), "narrow the globs, so that each file has one owner")
		}
	}
	for i := range pair {
		if err := readOwned(code, &pair[i]); err != nil {
			return err
		}
	}
	return nil
}

// readOwned stores the bytes of a peer's files. A patch must match those, so a
// file that seats are shown in any other form is locked.
func readOwned(code *repo.Repo, p *peers.Peer) error {
	p.Texts = map[string]string{}
	view, size := code.View(repo.Territory{}), 0
	for _, f := range code.Files() {
		if !repo.Matches(p.Owns, f.Path) {
			continue
		}
		var data []byte
		shown, err := view.Read(f.Path)
		if err == nil {
			data, err = os.ReadFile(filepath.Join(code.Root(), f.Path))
		}
		if err != nil || !utf8.Valid(data) || strings.TrimPrefix(string(data), "\ufeff") != shown {
			p.Locked = append(p.Locked, f.Path)
			continue
		}
		if p.Texts[f.Path], size = string(data), size+len(data); size > MaxOwned {
			return hint.With(fmt.Errorf("the files of %s are over the limit of %d MiB", p.Name, MaxOwned>>20), "narrow its globs")
		}
	}
	return nil
}
