package cli

import "github.com/spf13/cobra"

func (a *app) view() *cobra.Command { return &cobra.Command{Use: "view", Hidden: true} }
