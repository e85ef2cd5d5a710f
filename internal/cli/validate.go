package cli

import "github.com/spf13/cobra"

func (a *app) validate() *cobra.Command { return &cobra.Command{Use: "validate", Hidden: true} }
