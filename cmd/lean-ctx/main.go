// Command lean-ctx is the search and context engine for AI coding agents.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// version is set when a release is built.
var version = "0.1.0-dev"

// exitCode ends the program with a status, and prints nothing.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// main exits 2 on any error that a command returns, as grep does: 1 is for "nothing found".
func main() {
	root := rootCommand()
	root.SetArgs(shellArgs(os.Args[1:]))
	err := root.ExecuteContext(context.Background())
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "lean-ctx:", err)
		os.Exit(2)
	}
}
