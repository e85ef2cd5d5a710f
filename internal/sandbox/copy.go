package sandbox

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"deliberate/internal/repo"
)

// maxCopy bounds the text in a box, in bytes.
const maxCopy = 1 << 30

// copyText writes into dir exactly what a seat can read through v. A file that
// it cannot read, such as a binary one, is left out.
func copyText(ctx context.Context, v *repo.View, dir string) error {
	size := 0
	for _, f := range v.Files() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		text, err := v.Read(f.Path)
		if err != nil {
			continue
		}
		if size += len(text); size > maxCopy {
			return fmt.Errorf("its text is over the limit of %d GiB", maxCopy>>30)
		}
		mode := fs.FileMode(0o600)
		if info, err := os.Lstat(filepath.Join(v.Repo().Root(), f.Path)); err == nil {
			mode |= info.Mode() & 0o100
		}
		path := filepath.Join(dir, f.Path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), mode); err != nil {
			return err
		}
	}
	return nil
}
