package rank

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// A pasted log can mention thousands. The first names and the innermost frames say the most.
const maxMentions = 48

// Mentions are the things that a query names outright.
type Mentions struct {
	Names []Name
	// Paths are files and modules, slash-separated. They may begin outside the project.
	Paths []string
	// Frames are a traceback's places, innermost first.
	Frames []Frame
}

// Name is an identifier that is written as code.
type Name struct {
	Owner, Name string
	InTitle     bool
	// Certain is set where the word cannot be plain English.
	Certain bool
}

// Frame is a line of a file, and the function there if the traceback gives it.
type Frame struct {
	Path     string
	Line     int
	Function string
}

// pythonFrame covers Python's and IPython's tracebacks; otherFrame covers "file.ext:12" and "file.ext(12)" and "file.ext:line 12".
var (
	pythonFrame = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`File "([^"]+)", line (\d+)(?:, in (\w+))?|([^\s"]+\.py)(?::(\d+))?,? in (\w+)`)
	})
	otherFrame = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:([\w$]+) ?\()?([\w./\\@~+-]+\.[A-Za-z]{1,6})(?::|\(|:line | on line )(\d+)(?::in [\x60'](?:\w+[#.])?(\w+))?`)
	})
)

func findMentions(text string) Mentions {
	var m Mentions
	inTitle, alone := true, !strings.ContainsAny(text, " \n")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "::", "."), "->", ".")
	for line := range strings.Lines(text) {
		m.addFrames(line)
		m.addWords(line, inTitle, alone)
		inTitle = false
	}
	// Python prints the innermost frame last, and other languages print it first.
	if len(m.Frames) > 0 && path.Ext(m.Frames[0].Path) == ".py" {
		slices.Reverse(m.Frames)
	}
	m.Frames = m.Frames[:min(len(m.Frames), maxMentions)]
	return m
}

func (m *Mentions) addFrames(line string) {
	if !strings.Contains(line, ".") || !strings.ContainsAny(line, "0123456789") && !strings.Contains(line, ".py") {
		return
	}
	add := func(file, number, function string) {
		if n, _ := strconv.Atoi(number); syntax.Language(file) != "text" {
			m.Frames = append(m.Frames, Frame{slashed(file), n, function})
		}
	}
	if strings.Contains(line, ".py") {
		if found := pythonFrame().FindAllStringSubmatch(line, -1); found != nil {
			for _, f := range found {
				add(f[1]+f[4], f[2]+f[5], f[3]+f[6])
			}
			return
		}
	}
	if strings.ContainsAny(line, ":(") || strings.Contains(line, " on line ") {
		for _, f := range otherFrame().FindAllStringSubmatch(line, -1) {
			add(f[2], f[3], f[1]+f[4])
		}
	}
}

func slashed(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func (m *Mentions) addWords(line string, inTitle, alone bool) {
	line = strings.ReplaceAll(line, "#", ".")
	inWord := func(r rune) bool { return isWordRune(r) || strings.ContainsRune(`./\-`, r) }
	for at := 0; at < len(line); {
		start := strings.IndexFunc(line[at:], inWord)
		if start < 0 {
			return
		}
		start += at
		at = len(line)
		if n := strings.IndexFunc(line[start:], func(r rune) bool { return !inWord(r) }); n >= 0 {
			at = start + n
		}
		quoted := strings.HasSuffix(line[:start], "`") || strings.HasPrefix(line[at:], "(")
		capitalised := start > 0 && unicode.IsUpper(rune(line[start])) && !strings.HasSuffix(line[:start], ". ")
		m.addWord(strings.TrimRight(line[start:at], `./\-`), inTitle, alone || quoted || capitalised && inTitle)
	}
}

// addWord takes a word for a path, a dotted name, or an identifier if it looks like one or is marked as one.
func (m *Mentions) addWord(word string, inTitle, marked bool) {
	isFile := strings.Contains(word, ".") && syntax.Language(word) != "text"
	if isFile || strings.ContainsAny(word, `/\`) {
		m.addPath(slashed(word))
		if !strings.Contains(word, `\`) || isFile {
			return
		}
	}
	parts := strings.FieldsFunc(word, func(r rune) bool { return !isWordRune(r) })
	dotted := len(parts) > 1 && strings.ContainsAny(word, `.\`)
	if dotted {
		m.addPath(strings.Join(parts, "/"))
	}
	for i, part := range parts {
		if len(part) < 2 || part[0] <= '9' || !marked && !dotted && !looksLikeCode(part) {
			continue
		}
		name := Name{Name: part, InTitle: inTitle, Certain: looksLikeCode(part)}
		if dotted && i > 0 {
			name.Owner = parts[i-1]
		}
		if len(m.Names) < maxMentions && !slices.ContainsFunc(m.Names, func(n Name) bool { return n.Name == name.Name && n.Owner == name.Owner }) {
			m.Names = append(m.Names, name)
		}
	}
}

func (m *Mentions) addPath(file string) {
	if len(m.Paths) < maxMentions && !slices.Contains(m.Paths, file) {
		m.Paths = append(m.Paths, file)
	}
}

func looksLikeCode(word string) bool {
	return strings.Contains(word, "_") || strings.ContainsFunc(word[1:], unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
}

// PathMatch says how surely a mention means a project's file: 0 if their names
// differ, and the closer to 1 the more folders agree. A module may go on into a member's name.
func PathMatch(mention, file string) float32 {
	if path.Base(mention) != path.Base(file) {
		file = strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/__init__")
		if path.Base(mention) != path.Base(file) {
			if mention = path.Dir(mention); path.Base(mention) != path.Base(file) || syntax.Language(mention) != "text" {
				return 0
			}
		}
	}
	doubt := float32(1)
	for mention != "." && file != "." && path.Base(mention) == path.Base(file) {
		doubt /= 2
		mention, file = path.Dir(mention), path.Dir(file)
	}
	if mention != "." && file != "." {
		return (1 - doubt) * (1 - doubt) // they part ways, so it may be a namesake
	}
	return 1 - doubt/2
}
