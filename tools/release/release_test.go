package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// gitEnv keeps the user's config out, and fixes the date of each commit.
var gitEnv = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
	"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE=2020-02-03T04:05:06Z",
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	_, err := command(dir, gitEnv, "git", args...)
	must(t, err)
}

// cloneOfThisTree commits the files as they are now to a new repository, and clones that by its URL.
func cloneOfThisTree(t *testing.T, tag string) string {
	tree, err := filepath.Abs(filepath.Join("..", ".."))
	must(t, err)
	cache, err := os.UserCacheDir()
	must(t, err)
	// Go's build cache goes by path, so a checkout's clone is always put in the same place.
	origin, clone := t.TempDir(), filepath.Join(cache, fmt.Sprintf("deliberate-clone-%x", crc32.ChecksumIEEE([]byte(tree))))
	must(t, os.RemoveAll(clone))
	git(t, origin, "init")
	git(t, origin, "--work-tree", tree, "add", "--all")
	git(t, origin, "commit", "--message", "Add everything")
	git(t, origin, "tag", tag)
	git(t, origin, "clone", "file://"+origin, clone)
	return clone
}

// The releases here go without the portable environment, in which every
// dependency would be compiled a second time.
func TestEachWayOfInstallingRunsRevise(t *testing.T) {
	if runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64" {
		t.Skip("the packages under test are for linux/amd64")
	}
	for _, name := range []string{"dpkg-deb", "man"} {
		if _, err := exec.LookPath(name); err != nil && os.Getenv("CI") != "true" {
			t.Skip(err)
		}
	}
	clone, bin, dist, again := cloneOfThisTree(t, "v1.2.3-rc.1"), t.TempDir(), t.TempDir(), t.TempDir()
	_, err := command(clone, []string{"GOBIN=" + bin}, "go", "install", "-buildvcs=auto", "./cmd/deliberate")
	must(t, err)
	for _, out := range []string{dist, again} {
		must(t, release{source: clone, out: out, maintainer: "unspecified", log: t.Output()}.run([]string{"linux/amd64"}))
	}
	must(t, os.RemoveAll(clone))

	const name = "deliberate_1.2.3-rc.1_linux_amd64"
	unpacked := t.TempDir()
	_, err = command(dist, nil, "dpkg-deb", "--extract", name+".deb", unpacked)
	must(t, err)
	_, err = command(dist, nil, "tar", "-xzf", name+".tar.gz", "-C", unpacked)
	must(t, err)

	script := func(title, file string, vars ...string) {
		t.Run(title, func(t *testing.T) {
			testscript.Run(t, testscript.Params{Files: []string{filepath.Join("testdata", file)}, Setup: func(env *testscript.Env) error {
				env.Vars = append(append(env.Vars, "HOME="+env.WorkDir), vars...)
				return nil
			}})
		})
	}
	usr := filepath.Join(unpacked, "usr")
	script("packages", "packages.txtar", "DIST="+dist, "AGAIN="+again, "NAME="+name, "USR="+usr)
	script("deb", "revise.txtar", "PATH="+filepath.Join(usr, "bin"))
	script("archive", "revise.txtar", "PATH="+filepath.Join(unpacked, name, "bin"))
	script("clone", "revise.txtar", "PATH="+bin)
}

func TestTheVersionFollowsTagsCommitsAndChanges(t *testing.T) {
	dir := t.TempDir()
	is := func(want string) {
		t.Helper()
		s, err := readStamp(dir)
		must(t, err)
		if !regexp.MustCompile("^" + want + "$").MatchString(s.version) {
			t.Errorf("the version is %s, want %s", s.version, want)
		}
	}
	git(t, dir, "init")
	git(t, dir, "commit", "--allow-empty", "--message", "Begin")
	git(t, dir, "tag", "very-nice")
	is(`v0.0.0-20200203040506-\w{12}`)
	git(t, dir, "tag", "v0.9.0")
	git(t, dir, "tag", "v0.10.0")
	is(`v0.10.0`)
	must(t, os.WriteFile(filepath.Join(dir, "new"), nil, 0o666))
	is(`v0.10.0\+dirty`)
	git(t, dir, "add", "new")
	git(t, dir, "commit", "--message", "Go on")
	is(`v0.10.1-0.20200203040506-\w{12}`)
}

func TestAZipHoldsItsFilesInOneFolderAtTheCommitsTime(t *testing.T) {
	at := time.Unix(1e9, 0).UTC()
	data, err := zipped("top", files{"bin/deliberate.exe": []byte("program")}, at)
	must(t, err)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	if got, err := fs.ReadFile(archive, "top/bin/deliberate.exe"); string(got) != "program" {
		t.Errorf("the program is %q, %v", got, err)
	}
	for _, f := range archive.File {
		if !f.Modified.Equal(at) {
			t.Errorf("%s is dated %v", f.Name, f.Modified)
		}
	}
}

func TestAnUnknownPlatformIsNamedBeforeAnythingIsBuilt(t *testing.T) {
	var log strings.Builder
	err := release{out: t.TempDir(), log: &log}.run([]string{"darwin/arm64", "mac"})
	if err == nil || !strings.Contains(err.Error(), `"mac" is no platform`) || log.Len() > 0 {
		t.Errorf("got %v, after %q", err, &log)
	}
}
