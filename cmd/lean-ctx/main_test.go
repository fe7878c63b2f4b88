package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"lean-ctx": main})
}

// scriptHelpers are the commands that scripts have beside testscript's own. A test file may add to them in init.
var scriptHelpers = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	// exits N PROGRAM ARGS... runs a program and checks its exit status.
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		status := 0
		err := ts.Exec(args[1], args[2:]...)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			status = exit.ExitCode()
		} else {
			ts.Check(err)
		}
		if strconv.Itoa(status) != args[0] {
			ts.Fatalf("exit status %d, want %s", status, args[0])
		}
	},
}

// TestScripts runs the binary on the tiny repositories in testdata/script. Each has an empty home beside $WORK.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", "script"),
		Cmds: scriptHelpers,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir+".home")
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
			}
			env.Defer(func() { _ = os.RemoveAll(env.WorkDir + ".home") })
			return os.Mkdir(env.WorkDir+".home", 0o700)
		},
	})
}
