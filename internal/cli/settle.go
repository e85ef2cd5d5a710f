package cli

import "github.com/spf13/cobra"

func (a *app) settle() *cobra.Command { return &cobra.Command{Use: "settle", Hidden: true} }
