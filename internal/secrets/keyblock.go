package secrets

import "strings"

// An armoured 8192-bit RSA key takes 6 KB, and a PGP key with subkeys a few times that.
const maxKeyBytes = 32 << 10

// keyBoundaryEnd returns the end of the BEGIN or END line of a private key at text[at:], or 0.
func keyBoundaryEnd(text string, at int) int {
	const dashes = "-----"
	end := runEnd(text, at+len(dashes), func(c byte) bool { return isAlnum(c) || c == ' ' })
	if !strings.Contains(text[at:end], "PRIVATE KEY") || !strings.HasPrefix(text[end:], dashes) {
		return 0
	}
	return end + len(dashes)
}

// findKeyAfter masks the lines after a BEGIN line, unless they are code that only mentions one.
func findKeyAfter(text string, at int) ([]span, int) {
	start := keyBoundaryEnd(text, at)
	if start == 0 {
		return nil, 0
	}
	body, rest, _ := strings.Cut(text[start:min(start+maxKeyBytes, len(text))], "-----")
	if strings.HasPrefix(rest, "END") && isKeyBody(body) {
		return keyLines(body, start), start + len(body) + len("-----")
	}
	// The text was cut inside the key, as by head.
	end := 0
	for line := range strings.Lines(body) {
		if end > 0 && !hasKeyData(line) && strings.TrimSpace(line) != "" && !strings.Contains(line, "-Type: ") && !strings.Contains(line, "-Info: ") {
			break
		}
		end += len(line)
	}
	if !hasKeyData(body[:end]) {
		return nil, start
	}
	return keyLines(body[:end], start), start + end
}

// findKeyBefore masks the lines above an END line whose BEGIN was cut off, as by tail.
func findKeyBefore(text string, at int) ([]span, int) {
	end := keyBoundaryEnd(text, at)
	if end == 0 {
		return nil, 0
	}
	start, found := at, false
	for n, floor := 0, max(at-maxKeyBytes, 0); start > floor; n++ {
		above := floor + strings.LastIndexByte(text[floor:start-1], '\n') + 1
		line := text[above:start]
		if strings.Contains(line, "-----") || (found || n > 1) && !hasKeyData(line) { // the last line of data may be short
			break
		}
		start, found = above, hasKeyData(line)
	}
	if !found {
		return nil, end
	}
	return keyLines(text[start:at], start), end
}

func isKeyBody(body string) bool {
	bare := strings.Join(strings.Fields(strings.ReplaceAll(body, `\n`, "")), "")
	return hasKeyData(body[:min(len(body), 512)]) ||
		len(bare) >= 8 && !strings.ContainsFunc(bare, func(r rune) bool { return r > 'z' || !isBase64(byte(r)) })
}

func hasKeyData(text string) bool {
	for i := 0; i < len(text); i++ {
		end := runEnd(text, i, isBase64)
		if end-i >= 32 && (hasLetterAndDigit(text[i:end]) || looksRandom(text[i:end])) {
			return true
		}
		i = end
	}
	return false
}

// keyLines gives a span for each line of body, which starts at offset at. Indents and quotes stay.
func keyLines(body string, at int) (spans []span) {
	for line := range strings.Lines(body) {
		data := strings.TrimLeft(line, " \t\"'`")
		start := at + len(line) - len(data)
		if data = strings.TrimRight(data, " \t\r\n\"'`"); strings.Trim(strings.TrimPrefix(data, `\n`), "\"' +.\\") != "" {
			spans = append(spans, span{start, start + len(data), "Private key block"})
		}
		at += len(line)
	}
	return spans
}

func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
