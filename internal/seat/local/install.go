package local

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// ollamaVersion is the release that we install. It converts safetensors
// weights on any processor, which later releases leave to Apple's MLX.
const ollamaVersion = "0.24.0"

// program returns the path of an Ollama: the user's, or else our own.
func (s setup) program(ctx context.Context) (string, error) {
	if path, ok := firstProgram("ollama"); ok {
		return path, nil
	}
	dir := filepath.Join(s.dir, "ollama-"+ollamaVersion)
	// A conda environment cannot be built aside and renamed, so a mark tells
	// a whole installation from an interrupted one.
	mark := filepath.Join(dir, "installed")
	if _, err := os.Stat(mark); err != nil {
		if err := s.install(ctx, dir); err != nil {
			return "", err
		}
	}
	path, ok := firstProgram(filepath.Join(dir, "bin", "ollama"), filepath.Join(dir, "Library", "bin", "ollama"), filepath.Join(dir, "ollama"))
	if !ok {
		return "", fmt.Errorf("%s holds no program that can be run; delete it to install afresh", dir)
	}
	return path, os.WriteFile(mark, nil, 0o600)
}

func firstProgram(names ...string) (path string, ok bool) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, true
		}
	}
	return "", false
}

// install prefers conda-forge's build, which at 15 MB is a small fraction of
// the official archive with its GPU libraries.
func (s setup) install(ctx context.Context, dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	scratch := filepath.Join(s.dir, "downloads", "ollama")
	var err error
	if conda, ok := firstProgram("micromamba", "mamba", "conda"); ok {
		err = s.fromConda(ctx, conda, dir, scratch)
	} else {
		err = s.fromRelease(ctx, dir, scratch)
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(scratch)
}

func (s setup) fromConda(ctx context.Context, conda, dir, scratch string) error {
	s.progress("installing Ollama from conda-forge", 0, 0)
	cmd := exec.CommandContext(ctx, conda, "create", "--yes", "--quiet", "--copy", "--prefix", dir,
		"--override-channels", "--channel", "conda-forge", "ollama="+ollamaVersion+"=cpu*")
	cmd.Env = append(os.Environ(), "CONDA_PKGS_DIRS="+scratch)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("run %s: %w: %s", conda, err, tail(output))
	}
	return nil
}

func (s setup) fromRelease(ctx context.Context, dir, scratch string) error {
	name := archiveName(runtime.GOOS, runtime.GOARCH)
	sum, err := s.releaseSum(ctx, name)
	if err != nil {
		return fmt.Errorf("find the checksum of %s: %w", name, err)
	}
	paths, err := download(ctx, scratch, []remote{{url: s.release + "/" + name, sum: sum}}, s.step("downloading Ollama"))
	if err != nil {
		return err
	}
	s.progress("unpacking Ollama", 0, 0)
	if err := unpack(paths[0], filepath.Ext(name), dir); err != nil {
		return fmt.Errorf("unpack %s: %w", name, err)
	}
	return nil
}

func archiveName(goos, goarch string) string {
	switch goos {
	case "darwin":
		return "ollama-darwin.tgz"
	case "windows":
		return "ollama-windows-" + goarch + ".zip"
	}
	return "ollama-" + goos + "-" + goarch + ".tar.zst"
}

// releaseSum returns the SHA-256 that the release gives for name, or "".
func (s setup) releaseSum(ctx context.Context, name string) (string, error) {
	resp, err := get(ctx, s.release+"/sha256sum.txt", 0)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	lines := bufio.NewScanner(resp.Body)
	for lines.Scan() {
		if fields := strings.Fields(lines.Text()); len(fields) == 2 && filepath.Base(fields[1]) == name {
			return fields[0], nil
		}
	}
	return "", lines.Err()
}

// tail returns the end of a program's output, where it says why it failed.
func tail(output []byte) string {
	const most = 600
	return strings.TrimSpace(strings.ToValidUTF8(string(output[max(0, len(output)-most):]), ""))
}
