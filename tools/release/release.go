package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const program = "deliberate"

// files holds contents by slash-separated path.
type files map[string][]byte

// names returns the paths in the order in which they are packed.
func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

// A release is one run of this command.
type release struct {
	source, out string
	maintainer  string
	env         []string // added to that of go build
	log         io.Writer

	stamp
	manuals files // what is the same on every platform
}

// run writes the packages of the chosen platforms, and last the checksums of just those.
func (r release) run(chosen []string) (err error) {
	if err := check(chosen); err != nil {
		return err
	}
	if r.stamp, err = readStamp(r.source); err != nil {
		return fmt.Errorf("read the version from git: %w", err)
	}
	if r.manuals, err = manuals(r.stamp); err != nil {
		return fmt.Errorf("write the man pages and completions: %w", err)
	}
	if err := os.MkdirAll(r.out, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range slices.Compact(slices.Sorted(slices.Values(chosen))) {
		fmt.Fprintf(r.log, "Building %s for %s\n", r.version, platform)
		packages, err := r.pack(platform)
		if err != nil {
			return fmt.Errorf("build %s: %w", platform, err)
		}
		for _, name := range packages.names() {
			if err := r.write(name, packages[name]); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(packages[name]), name)
		}
	}
	return r.write("SHA256SUMS", sums)
}

// check finds what would otherwise fail after minutes of compiling.
func check(chosen []string) error {
	for _, platform := range chosen {
		if !slices.Contains(platforms, platform) {
			return fmt.Errorf("%q is no platform; after the flags, name any of %s", platform, strings.Join(platforms, " "))
		}
		if _, err := exec.LookPath("dpkg-deb"); err != nil && strings.HasPrefix(platform, "linux/") {
			return fmt.Errorf("%s needs dpkg-deb; install dpkg, or name only other platforms: %w", platform, err)
		}
	}
	return nil
}

func (r release) write(name string, data []byte) error {
	path := filepath.Join(r.out, name)
	fmt.Fprintln(r.log, " ", path)
	return os.WriteFile(path, data, 0o666)
}

// pack returns the packages of one platform.
func (r release) pack(platform string) (files, error) {
	scratch, err := os.MkdirTemp("", "release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	system, arch, _ := strings.Cut(platform, "/")
	tree := maps.Clone(r.manuals)
	binary, suffix, archive := "bin/"+program, ".tar.gz", tarball
	if system == "windows" {
		binary, suffix, archive = binary+".exe", ".zip", zipped
	}
	if tree[binary], err = r.compile(system, arch, scratch); err != nil {
		return nil, err
	}
	packages := files{}
	name := strings.Join([]string{program, strings.TrimPrefix(r.version, "v"), system, arch}, "_")
	if packages[name+suffix], err = archive(name, tree, r.time); err != nil {
		return nil, err
	}
	if system == "linux" {
		packages[name+".deb"], err = r.deb(arch, tree, scratch)
	}
	return packages, err
}

func (r release) compile(system, arch, scratch string) ([]byte, error) {
	path := filepath.Join(scratch, program)
	// Go's own stamp is missing in a linked worktree, so it would make builds of one commit differ.
	_, err := command(r.source, slices.Concat(r.env, []string{"GOOS=" + system, "GOARCH=" + arch}), "go", "build", "-buildvcs=false",
		"-ldflags=-s -w -X deliberate/internal/cli.released="+r.version, "-o", path, "./cmd/"+program)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// command runs a program in dir, with env added to ours, and returns its trimmed output.
func command(dir string, env []string, name string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("run %s: %w\n%s", name, err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(out)), nil
}
