package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"
)

const control = `Package: deliberate
Version: %s
Architecture: %s
Maintainer: %s
Installed-Size: %d
Recommends: ca-certificates, git, bubblewrap
Section: devel
Priority: optional
Description: revise plans against the code, with checked evidence
 Puts a plan, a decision or a draft before a small panel of language models,
 and returns one improved document with a record of why.
`

// deb returns a Debian package that installs tree under /usr.
func (r release) deb(arch string, tree files, scratch string) ([]byte, error) {
	installed, size := debianised(tree), 0
	for _, data := range installed {
		size += len(data)
	}
	// For dpkg, it is a tilde that puts a pre-release before its release.
	version := strings.ReplaceAll(strings.TrimPrefix(r.version, "v"), "-", "~")
	laid := layOut("usr", installed, r.time)
	maps.Copy(laid, layOut("DEBIAN", files{"control": fmt.Appendf(nil, control, version, arch, r.maintainer, size/1024+1)}, r.time))
	laid["."] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: r.time}

	root := filepath.Join(scratch, "root")
	if err := os.CopyFS(root, laid); err != nil {
		return nil, err
	}
	for name, file := range laid { // undo the umask
		if err := os.Chmod(filepath.Join(root, name), file.Mode); err != nil {
			return nil, err
		}
	}
	epoch := fmt.Sprintf("SOURCE_DATE_EPOCH=%d", r.time.Unix())
	if _, err := command(scratch, []string{epoch}, "dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", root, "out.deb"); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(scratch, "out.deb"))
}

// debianised returns tree as Debian would have it.
func debianised(tree files) files {
	installed := files{}
	for name, data := range tree {
		switch {
		case strings.HasPrefix(name, "share/powershell/"): // nothing would load it
		case strings.HasPrefix(name, "share/man/"):
			installed[name+".gz"] = gzipped(data)
		default:
			installed[strings.Replace(name, "zsh/site-functions", "zsh/vendor-completions", 1)] = data
		}
	}
	return installed
}
