package watcher

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A notice tells other processes that a watcher runs: a shared lock on one of
// these files of the index's folder, which ends with the process however that ends.
const (
	watchingName = "watching"
	scanningName = "scanning" // holds the reason
)

type notice struct{ lock *flock.Flock }

// post ignores failure, which only leaves Describe in the dark.
func (n *notice) post(dir string, scanning error) {
	n.withdraw()
	name := filepath.Join(dir, watchingName)
	if scanning != nil {
		name = filepath.Join(dir, scanningName)
		_ = os.MkdirAll(dir, 0o700)
		_ = os.WriteFile(name, []byte(scanning.Error()), 0o600)
	}
	n.lock = flock.New(name)
	_ = n.lock.RLock()
}

func (n *notice) withdraw() {
	if n.lock != nil {
		n.lock.Close()
		n.lock = nil
	}
}

// Describe says what the watchers of the index in dir do, in whichever
// process: "watching", "scanning" with the reason, or "off".
func Describe(dir string) (state, reason string) {
	for _, name := range []string{scanningName, watchingName} {
		lock := flock.New(filepath.Join(dir, name), flock.SetFlag(os.O_RDONLY))
		free, err := lock.TryLock()
		lock.Close()
		if !free && err == nil {
			reason, _ := os.ReadFile(lock.Path())
			return name, string(reason)
		}
	}
	return "off", ""
}
