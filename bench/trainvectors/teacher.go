package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/leanctx/lean-ctx/index/embed"
)

//go:embed teacher.py
var teacherScript string

// askTeacher returns the teacher's unit vector for each stem.
func askTeacher(python string, stems []*stem) ([]embed.Sum, error) {
	var words strings.Builder
	for _, s := range stems {
		fmt.Fprintln(&words, s.word())
	}
	script := exec.CommandContext(context.Background(), python, "-c", teacherScript)
	script.Stdin, script.Stderr = strings.NewReader(words.String()), os.Stderr
	output, err := script.Output()
	if err != nil {
		return nil, fmt.Errorf("teacher.py: %w", err)
	}
	rows := make([]embed.Sum, len(stems))
	if want := binary.Size(rows); len(output) != want {
		return nil, fmt.Errorf("teacher.py wrote %d bytes, not %d", len(output), want)
	}
	return rows, binary.Read(bytes.NewReader(output), binary.LittleEndian, rows)
}
