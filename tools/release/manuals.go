package main

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"deliberate/internal/cli"
)

// manuals returns the man pages and completions, at their paths under a prefix such as /usr.
func manuals(s stamp) (_ files, err error) {
	tree := files{}
	add := func(name string, write func(io.Writer) error) {
		var b bytes.Buffer
		err = errors.Join(err, write(&b))
		tree[name] = b.Bytes()
	}

	root := cli.Command()
	root.InitDefaultVersionFlag()
	root.InitDefaultCompletionCmd()
	add("share/bash-completion/completions/"+program, func(w io.Writer) error { return root.GenBashCompletionV2(w, true) })
	add("share/fish/vendor_completions.d/"+program+".fish", func(w io.Writer) error { return root.GenFishCompletion(w, true) })
	add("share/powershell/"+program+".ps1", root.GenPowerShellCompletionWithDesc)
	add("share/zsh/site-functions/_"+program, root.GenZshCompletion)

	var document func(*cobra.Command)
	document = func(c *cobra.Command) {
		c.DisableAutoGenTag = true
		header := &doc.GenManHeader{Date: &s.time, Source: program + " " + s.version, Manual: "User Commands"}
		add("share/man/man1/"+strings.ReplaceAll(c.CommandPath(), " ", "-")+".1", func(w io.Writer) error { return doc.GenMan(c, header, w) })
		for _, child := range c.Commands() {
			if child.IsAvailableCommand() {
				document(child)
			}
		}
	}
	document(root)
	return tree, err
}
