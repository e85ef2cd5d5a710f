package cli

import "github.com/spf13/cobra"

func (a *app) consensus() *cobra.Command { return &cobra.Command{Use: "consensus", Hidden: true} }
