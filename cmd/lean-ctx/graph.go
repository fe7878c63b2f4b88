package main

import "github.com/spf13/cobra"

func graphCommands() []*cobra.Command { return nil }
