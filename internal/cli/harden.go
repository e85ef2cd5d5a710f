package cli

import "github.com/spf13/cobra"

func (a *app) harden() *cobra.Command { return &cobra.Command{Use: "harden", Hidden: true} }
