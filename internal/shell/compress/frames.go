package compress

import "fmt"

const pythonLibrary = `(?:/(?:site|dist)-packages/|/lib/python\d[\d.]*/|<frozen )`

var (
	// Python prints the innermost frame last, with its source under it.
	pythonFrame = anyOf(`\s+File ".+", line \d+`, `\S.*\.py:\d+: in \S+$`)
	lineFrame   = anyOf(`\s+at \S`, ` ❯ .*:\d+:\d+$`)
	rustFrame   = anyOf(` +\d+: +(?:0x\w+ - )?[\w<]`)
	goFrameFile = anyOf(`\t\S+\.(?:go|s):\d+(?: \+0x|$)`)

	libraryFrame = anyOf(
		`.*`+pythonLibrary,
		`.*(?:node_modules/|[( ]node:)`, `\s+at .*\(<anonymous>\)$`,
		`\s+at (?:\S+/)?(?:javax?|jdk|sun|com\.sun|kotlinx?|scala|junit|org\.(?:junit|testng|gradle|springframework|hibernate|mockito|assertj|`+
			`apache\.(?:maven|catalina|tomcat|coyote)|codehaus|eclipse\.jetty))\.`,
		`\s+at (?:System|Microsoft|Xunit|NUnit)\.`,
		`\s+at (?:/rustc/|\S*/\.cargo/registry/|\S*/rustlib/src/)`,
		`(?:created by )?(?:(?:runtime|testing|reflect|sync|net|net/http|internal/[\w/]+)\.|panic\()`, `.*\t\S*/pkg/mod/`,
	)
)

// frameEnd returns the end of the stack frame that starts at line i, or i if none does,
// and the text of it that says where the code is.
func frameEnd(p *page, i int) (end int, place string) {
	s, next := p.text(i), p.text(i+1)
	switch {
	case !p.isOpen(i):
		return i, ""
	case pythonFrame().MatchString(s):
		return p.blockEnd(i), s
	case lineFrame().MatchString(s):
		return i + 1, s
	case p.isOpen(i+1) && rustFrame().MatchString(s) && lineFrame().MatchString(next):
		return i + 2, next
	case p.isOpen(i+1) && goFrameFile().MatchString(next):
		return i + 2, s + next
	}
	return i, ""
}

// foldLibraryFrames counts runs of frames in runtimes and dependencies. The project's frames stay,
// and so does the innermost one, where the error was raised.
func foldLibraryFrames(p *page) {
	type frame struct {
		from, to int
		foldable bool
	}
	for i := 0; i < len(p.lines); i++ {
		var trace []frame
		for end, place := frameEnd(p, i); end > i; end, place = frameEnd(p, i) {
			trace = append(trace, frame{i, end, libraryFrame().MatchString(place)})
			i = end
		}
		if trace == nil {
			continue
		}
		innermost := 0
		if pythonFrame().MatchString(p.text(trace[0].from)) {
			innermost = len(trace) - 1
		}
		trace[innermost].foldable = false
		for from := 0; from < len(trace); from++ {
			to := from
			for to < len(trace) && trace[to].foldable {
				to++
			}
			if to-from > 1 {
				margin := p.text(trace[from].from)[:indent(p.text(trace[from].from))]
				p.replace(trace[from].from, trace[to-1].to, fmt.Sprintf("%s[%d library frames]", margin, to-from))
			}
			from = to
		}
	}
}
