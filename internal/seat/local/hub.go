package local

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// listTimeout bounds the wait for a hub that is asked on every run by a
// machine that has stepped down, and that may be offline.
const listTimeout = 8 * time.Second

// A hubFile is an entry in the listing of a repository.
type hubFile struct {
	Path string
	Size int64
	OID  string               // of the git blob, which for a large file is only a pointer
	LFS  struct{ OID string } // the SHA-256 of a large file
}

// list asks the hub for the size and hash of each of r's files, in their order.
func (s setup) list(ctx context.Context, r rung) ([]remote, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	resp, err := get(ctx, s.hub+"/api/models/"+r.repo+"/tree/main", 0)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var listing []hubFile
	if err := json.NewDecoder(resp.Body).Decode(&listing); err != nil {
		return nil, fmt.Errorf("read the hub's listing: %w", err)
	}
	var files []remote
	for _, name := range r.files {
		i := slices.IndexFunc(listing, func(f hubFile) bool { return f.Path == name })
		if i < 0 {
			return nil, fmt.Errorf("the hub lists no %s", name)
		}
		f := listing[i]
		files = append(files, remote{url: s.hub + "/" + r.repo + "/resolve/main/" + name, size: f.Size, sum: cmp.Or(f.LFS.OID, f.OID)})
	}
	return files, nil
}
