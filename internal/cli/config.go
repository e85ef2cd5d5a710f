package cli

import "github.com/spf13/cobra"

func (a *app) configure() *cobra.Command { return &cobra.Command{Use: "config", Hidden: true} }
