package cli

import "github.com/spf13/cobra"

func (a *app) panel() *cobra.Command { return &cobra.Command{Use: "panel", Hidden: true} }
