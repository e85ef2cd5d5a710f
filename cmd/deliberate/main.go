// Deliberate revises plans with checked evidence behind every edit.
package main

import (
	"os"

	"deliberate/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
