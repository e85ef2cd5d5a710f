package cli

import "github.com/spf13/cobra"

func (a *app) debate() *cobra.Command { return &cobra.Command{Use: "debate", Hidden: true} }
