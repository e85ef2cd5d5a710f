package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	maxScratch   = 512 << 20 // bytes in /tmp
	maxMemory    = 4 << 30   // bytes of data in one process
	maxProcesses = 4096
)

// system lists all that a command sees of this machine: programs and what they
// need to start. The rest of /usr is left out, since projects, settings and
// sockets are kept there too.
var system = strings.Fields(`/bin /sbin /lib /lib32 /lib64 /etc/alternatives /etc/ld.so.cache
	/usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/include /usr/share
	/usr/local/bin /usr/local/lib /usr/local/include /usr/local/go`)

// arguments returns bubblewrap's arguments for one command.
func (b *Box) arguments(command string) []string {
	// In a namespace of its own every process dies with the first, even one
	// that has left its group.
	args := strings.Fields(`--unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent --new-session
		--hostname sandbox --setenv HOME /tmp --setenv LANG C.UTF-8
		--setenv PATH /usr/local/bin:/usr/bin:/bin:/usr/local/go/bin`)
	for _, path := range system {
		if target, err := os.Readlink(path); err == nil {
			args = append(args, "--symlink", target, path)
			continue
		}
		args = append(args, "--ro-bind-try", path, path)
		for _, private := range b.private {
			if rel, err := filepath.Rel(path, private); err == nil && filepath.IsLocal(rel) {
				args = append(args, "--size", "4096", "--tmpfs", private)
			}
		}
	}
	limits := fmt.Sprintf(`ulimit -c 0 -d %d -u %d 2>/dev/null; exec bash -c "$0"`, maxMemory>>10, maxProcesses)
	return append(args,
		"--proc", "/proc", "--remount-ro", "/proc",
		"--dev", "/dev", "--remount-ro", "/dev",
		"--size", strconv.Itoa(maxScratch), "--tmpfs", "/tmp",
		"--ro-bind", b.dir, "/code", "--chdir", "/code",
		"--remount-ro", "/",
		"--", "bash", "-c", limits, command)
}
