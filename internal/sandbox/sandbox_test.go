package sandbox_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"deliberate/internal/repo"
	"deliberate/internal/repo/repotest"
	"deliberate/internal/sandbox"
	"deliberate/internal/sandbox/sandboxtest"
)

var roomy = sandbox.Limits{Time: time.Minute, Output: 1 << 20}

// shell returns a function that runs commands on the code in dir.
func shell(t *testing.T, dir string) func(string, sandbox.Limits) sandbox.Result {
	sandboxtest.Need(t)
	box, err := sandbox.New(t.Context(), repotest.Open(t, dir).View(repo.Territory{}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { box.Close() })
	return func(command string, limits sandbox.Limits) sandbox.Result {
		t.Helper()
		r, err := box.Run(t.Context(), command, limits)
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
}

func TestTheCodeIsReadOnlyAndOnlyScratchIsWritable(t *testing.T) {
	run := shell(t, repotest.Write(t, t.TempDir(), map[string]string{"a.txt": "b\na\n"}))
	for _, command := range []string{"echo x > a.txt", "sort -o a.txt a.txt", "find . -name a.txt -delete", "touch new", "chmod 0 a.txt"} {
		if r := run(command, roomy); r.Exit == 0 || !strings.Contains(r.Output, "Read-only") {
			t.Errorf("%s: got %+v", command, r)
		}
	}
	if r := run("sort a.txt > /tmp/s && cat /tmp/s a.txt", roomy); r.Output != "a\nb\nb\na\n" {
		t.Errorf("got %+v", r)
	}
	if r := run("ls -A /tmp", roomy); r.Output != "" {
		t.Errorf("scratch was kept: %+v", r)
	}
}

func TestSecretsIgnoredFilesHistoryAndHomeAreHidden(t *testing.T) {
	home := repotest.Write(t, t.TempDir(), map[string]string{"notes.txt": "HIDDEN"})
	t.Setenv("HOME", home)
	dir := repotest.Write(t, filepath.Join(home, "project"), map[string]string{
		"a.txt": "open\n", ".gitignore": "build/\n", "build/out": "HIDDEN", ".env": "HIDDEN",
		".git/packed": "HIDDEN", ".deliberate/r/journal.jsonl": "HIDDEN",
		"k.go": "-----BEGIN PRIVATE KEY-----\nHIDDEN\n-----END PRIVATE KEY-----\n",
	})
	run := shell(t, dir)
	if r := run("find . ! -type d | sort", roomy); r.Output != "./.gitignore\n./a.txt\n./k.go\n" {
		t.Errorf("got %+v", r)
	}
	r := run(fmt.Sprintf("cat a.txt k.go '%s/notes.txt' '%s/.env'", home, dir), roomy)
	if !strings.Contains(r.Output, "open") || strings.Contains(r.Output, "HIDDEN") {
		t.Errorf("got %+v", r)
	}
}

func TestTheEnvironmentIsCleanAndOtherProcessesAreOutOfSight(t *testing.T) {
	t.Setenv("SOME_KEY", "HIDDEN")
	r := shell(t, t.TempDir())("env; cat /proc/[0-9]*/environ /proc/[0-9]*/comm", roomy)
	if !strings.Contains(r.Output, "HOME=/tmp") || strings.Contains(r.Output, "HIDDEN") || strings.Contains(r.Output, "sandbox.test") {
		t.Errorf("got %+v", r)
	}
}

func TestNoListenerCanBeReached(t *testing.T) {
	dir := t.TempDir()
	sandboxtest.Need(t)
	listen := func(network, address string) net.Addr {
		l, err := new(net.ListenConfig).Listen(t.Context(), network, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { l.Close() })
		return l.Addr()
	}
	port, socket := listen("tcp", "127.0.0.1:0").(*net.TCPAddr).Port, listen("unix", filepath.Join(dir, "s"))
	run := shell(t, dir)
	if r := run(fmt.Sprintf("echo > /dev/tcp/127.0.0.1/%d", port), roomy); !strings.Contains(r.Output, "Connection refused") {
		t.Errorf("got %+v", r)
	}
	if r := run(fmt.Sprintf("test -e s || test -e '%s' || echo absent", socket), roomy); r.Output != "absent\n" {
		t.Errorf("got %+v", r)
	}
}

func TestLimitsKillTheCommand(t *testing.T) {
	run := shell(t, t.TempDir())
	if r := run("yes", sandbox.Limits{Time: time.Minute, Output: 4}); r.Output != "y\ny\n" || !strings.Contains(fmt.Sprint(r.Killed), "4 bytes") {
		t.Errorf("got %+v", r)
	}
	if r := run("sleep 600", sandbox.Limits{Time: 200 * time.Millisecond, Output: 99}); !strings.Contains(fmt.Sprint(r.Killed), "200ms") {
		t.Errorf("got %+v", r)
	}
}

func TestNoProcessOutlivesItsCommand(t *testing.T) {
	run, mark := shell(t, t.TempDir()), fmt.Sprintf("600.%d", os.Getpid())
	start := "setsid sleep " + mark + " & until grep -qx sleep /proc/$!/comm; do :; done; "
	for _, end := range []string{"echo y", "yes"} {
		if r := run(start+end, sandbox.Limits{Time: time.Minute, Output: 2}); r.Output != "y\n" {
			t.Fatalf("got %+v", r)
		}
		processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, p := range processes {
			if line, _ := os.ReadFile(p); string(line) == "sleep\x00"+mark+"\x00" {
				t.Errorf("after %s, %s still runs", end, p)
			}
		}
	}
}

func TestWithoutBubblewrapThereIsNoSandbox(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := sandbox.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "bubblewrap") {
		t.Errorf("got %v", err)
	}
}
