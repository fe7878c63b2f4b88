package history

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"
)

func TestRead(t *testing.T) {
	since := time.Unix(1700000000, 0)
	for _, c := range []struct {
		shell, path, text string
		want              Summary
	}{
		{"/bin/bash", ".bash_history", "\ufeff#1600000000\r\ngit status\r\n#1800000000\r\nA=1 /usr/bin/git log\r\n\r\n./private --token x\r\nlean-ctx -c make\r\nmake 'open\r\n",
			Summary{true, 5, 1, map[string]Runs{"git": {2, 1}}}},
		{"zsh", ".zsh_history", ": 1800000000:0;go test \\\\\n./...\n: 1600000000:3;echo 'a\\\nmake'\ngit log --grep \xc3\x83\xa4\n\x00\x00cargo build",
			Summary{true, 4, 0, map[string]Runs{"go": {1, 1}, "git": {1, 0}, "cargo": {1, 0}}}},
		{"/usr/bin/fish", ".local/share/fish/fish_history", "- cmd: pytest -k 'a: b'\n  when: 1800000000\n  paths:\n    - make\n- cmd: echo 'a\\nmake'\n  when: 1\n- cmd: cd x\\nmake\n",
			Summary{true, 3, 0, map[string]Runs{"pytest": {1, 1}, "make": {1, 0}}}},
		{"bash", ".zsh_history", "git status\n", Summary{}},
	} {
		home := t.TempDir()
		for name, value := range map[string]string{"HOME": home, "HISTFILE": os.DevNull, "ZDOTDIR": "", "XDG_DATA_HOME": "", "fish_history": ""} {
			t.Setenv(name, value)
		}
		path := filepath.Join(home, c.path)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, []byte(c.text), 0o600)
		if got, err := Read(c.shell, since); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: %+v, want %+v (%v)", c.shell, got, c.want, err)
		}
	}
}

func FuzzFormats(f *testing.F) {
	f.Add("#1\ngit log\n: 1:0;make\\\n\n- cmd: ls\\n\n  when: 2")
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []format{bash, zsh, fish} {
			s := summarize(parse(text), time.Time{})
			for _, runs := range s.Programs {
				s.Commands -= runs.All
			}
			if s.Commands < s.Wrapped {
				t.Errorf("more runs than commands: %+v", s)
			}
		}
	})
}
