package main

import "github.com/spf13/cobra"

func savingsCommands() []*cobra.Command { return nil }
