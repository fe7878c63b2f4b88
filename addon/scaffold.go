package addon

import (
	"fmt"
	"strings"
)

// Slugify makes an addon's name of any text: "My Tool" gives "my-tool". It
// returns "" if the text has no ASCII letter or digit.
func Slugify(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
	return strings.ToLower(strings.Join(words, "-"))
}

const slugRule = "use a-z, 0-9 and dashes, with no dash at either end"

func isSlug(name string) bool {
	return name != "" && strings.Trim(name, "-") == name && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

const scaffold = `[addon]
name = "%s"
display_name = "%s"
description = ""
version = "0.1.0"
author = ""
license = "Apache-2.0"
categories = ["workflow"]

[mcp]
transport = "%s"
%s

[capabilities]
network = "%s"
filesystem = "read_only"
env = []
exec = "none"
`

// Scaffold returns a new manifest that asks for as little as its transport allows.
func Scaffold(slug string, transport Transport) (string, error) {
	if !isSlug(slug) {
		return "", fmt.Errorf("the name is %q: %s", slug, slugRule)
	}
	words := strings.Fields(strings.ReplaceAll(slug, "-", " "))
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	title := strings.Join(words, " ")
	switch transport {
	case Stdio:
		return fmt.Sprintf(scaffold, slug, title, transport, `command = "`+slug+"-mcp\"\nargs = [\"serve\"]", "none"), nil
	case HTTP:
		return fmt.Sprintf(scaffold, slug, title, transport, `url = "https://example.com/mcp"`, "full"), nil
	}
	return "", fmt.Errorf("the transport is %q: use stdio or http", transport)
}
