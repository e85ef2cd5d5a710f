package cli

import "github.com/spf13/cobra"

func (a *app) peers() *cobra.Command { return &cobra.Command{Use: "peers", Hidden: true} }
