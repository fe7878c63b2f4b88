package edit

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/anchor"
	"github.com/leanctx/lean-ctx/internal/secrets"
)

// checkNewText refuses what was copied from a view and is not the file's own text: saving it would lose what it stands for.
func checkNewText(ops []Op, before string, isMarker func(string) bool) error {
	for _, op := range ops {
		for line := range strings.Lines(op.New) {
			line = strings.TrimSpace(line)
			if (secrets.HasMarker(line) || isMarker(line) || isAnchored(line)) && !strings.Contains(before, line) {
				return fmt.Errorf("the new text holds a marker from a view, not the file's own text: %.100q. Edit around it", line)
			}
		}
	}
	return nil
}

func isAnchored(line string) bool {
	number, rest, _ := strings.Cut(line, ":")
	hash, text, found := strings.Cut(rest, "|")
	_, err := strconv.Atoi(number)
	return found && err == nil && hash == anchor.Hash(text)
}

// checkSyntax refuses only an error that the edit adds, since the grammars also stumble on valid code.
func checkSyntax(path, before, after string) error {
	const override = "; nothing was written. If it is right, set validate_syntax=false"
	if strings.EqualFold(filepath.Ext(path), ".json") {
		// Many .json files may hold comments, though they have none yet.
		if _, err := hujson.Parse([]byte(after + "\n")); err != nil && json.Valid([]byte(before)) {
			return fmt.Errorf("the edit adds a syntax error: %s%s", strings.TrimPrefix(err.Error(), "hujson: "), override)
		}
		return nil
	}
	now := syntax.Errors(path, []byte(after))
	if len(now) == 0 || len(now) <= len(syntax.Errors(path, []byte(before))) {
		return nil
	}
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	edited := lineOf(after, same)
	line := now[max(0, slices.IndexFunc(now, func(line int) bool { return line >= edited }))]
	return fmt.Errorf("the edit adds a syntax error near line %d%s", line, override)
}
