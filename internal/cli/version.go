package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// released is the version of a release, which tools/release sets through the linker.
var released string

// version is the release's, or else the one that Go derives from the clone's
// tags and last commit. It is "(devel)" if Go saw no repository.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && released == "" {
		return info.Main.Version
	}
	return released
}

// build is what --version prints.
func build() string {
	return fmt.Sprintf("%s %s/%s %s", version(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}
