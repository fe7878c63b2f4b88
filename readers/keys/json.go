package keys

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// hujson recurses once for each level, so it is given only texts that cannot nest deeper than this.
const maxCommentedContainers = 50_000

// parseJSON also reads comments, trailing commas, and one value after another, as in JSON Lines.
func parseJSON(text string) *Node {
	root := decodeJSON(text)
	if root == nil && strings.Count(text, "[")+strings.Count(text, "{") <= maxCommentedContainers {
		if standard, err := hujson.Standardize([]byte(text + "\n")); err == nil {
			root = decodeJSON(string(standard))
		}
	}
	return root
}

type jsonReader struct {
	*json.Decoder
	lineCounter
}

func decodeJSON(text string) *Node {
	r := jsonReader{json.NewDecoder(strings.NewReader(text)), lineCounter{text: text}}
	r.UseNumber()
	all := &Node{Key: "records", Kind: List, First: 1}
	if r.members(all, -1) != nil || strings.TrimSpace(text[r.InputOffset():]) != "" {
		return nil
	}
	if all.Count == 1 {
		return all.Members[0]
	}
	return all
}

func (r *jsonReader) here() int { return r.line(int(r.InputOffset())) }

func (r *jsonReader) members(n *Node, depth int) error {
	for r.More() {
		member := new(Node)
		if n.Kind == Object {
			key, err := r.Token()
			if err != nil {
				return err
			}
			member.Key, _ = key.(string)
			member.First = r.here()
		}
		var err error
		if depth < MaxDepth && (n.Count == 0 || n.Kind == Object && n.Count < maxMembers) {
			err = r.value(member, depth+1)
		} else {
			member.Value, err = "…", r.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
		member.Last = r.here()
		n.add(member)
	}
	return nil
}

func (r *jsonReader) value(n *Node, depth int) error {
	token, err := r.Token()
	if err != nil {
		return err
	}
	if n.First == 0 {
		n.First = r.here()
	}
	switch token {
	case json.Delim('{'):
		n.Kind = Object
	case json.Delim('['):
		n.Kind = List
	case nil:
		n.Value = "null"
		return nil
	default:
		n.Value = fmt.Sprint(token)
		return nil
	}
	if err := r.members(n, depth); err != nil {
		return err
	}
	_, err = r.Token()
	return err
}
