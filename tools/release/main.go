// Release builds the archives, the Debian packages and their checksums.
//
//	go run ./tools/release [-out DIR] [-maintainer 'NAME <EMAIL>'] [OS/ARCH...]
//
// It runs at the root of a git checkout. One commit, built with one version of
// Go and of dpkg, always gives the same bytes.
package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
)

// platforms are those that can be built. Debian calls these architectures what Go does.
var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

// portable is the environment of a static build that takes nothing from the builder's machine.
var portable = []string{"CGO_ENABLED=0", "GOFLAGS=-trimpath", "GOWORK=off", "GOAMD64=v1", "GOARM64=v8.0"}

func main() {
	r := release{source: ".", env: portable, log: os.Stdout}
	flag.StringVar(&r.out, "out", "dist", "write to `DIR`")
	flag.StringVar(&r.maintainer, "maintainer", "unspecified", "the Debian packages' maintainer, as `'NAME <EMAIL>'`")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: go run ./tools/release [FLAG...] [OS/ARCH...]\nThe default is %s.\n", strings.Join(platforms, " "))
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen := flag.Args()
	if len(chosen) == 0 {
		chosen = platforms
	}
	if err := r.run(chosen); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}
