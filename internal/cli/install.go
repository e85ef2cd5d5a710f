package cli

import "github.com/spf13/cobra"

func (a *app) install() *cobra.Command { return &cobra.Command{Use: "install", Hidden: true} }
