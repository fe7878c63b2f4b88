package syntax

// dialect is what the readers that work on tokens need to know of a family of languages.
type dialect struct {
	family family

	// Comments and strings.
	comment     string // opens a comment that runs to the end of the line
	open, close string // a block comment
	nests       bool   // block comments may hold others
	quotes      string // strings that end on their line
	long        string // strings that may span lines
	raw         string // the same, without escapes
	hole        string // opens code inside a string
	triple      bool   // three quotes open a string that may span lines
	chars       bool   // an apostrophe opens one character, or else nothing
	oddStarts   string // the first bytes of the strings that oddString knows
	oddString   func(text []byte, at int) Span
	textOnly    bool // its tokens are not read

	// Tokens.
	inWords      string // punctuation that may follow a letter in a name
	members      string // the operators other than "." and "::" that select a member
	preprocessor bool

	// Declarations.
	blocks         blocks
	keyed          bool   // every definition starts with a keyword, or is a variable at the margin
	typeFirst      bool   // "Type name" rather than "name: Type"
	assignDeclares bool   // assigning to a new name makes a variable
	bareCalls      bool   // a call needs no parentheses
	public         string // the word without which a definition is private
	imports        func(c *code, at int) (end int)
}

// family singles out a dialect, for the rules that hold in it alone.
type family uint8

const (
	_ family = iota
	cFamily
	csharpFamily
	elixirFamily
	goFamily
	haskellFamily
	javaFamily
	kotlinFamily
	luaFamily
	mlFamily
	phpFamily
	rubyFamily
	rustFamily
	scriptFamily
	shellFamily
	swiftFamily
	zigFamily
)

// blocks is how a language marks the end of a body.
type blocks uint8

const (
	braces blocks = iota
	indented
	ended // by the word "end"
)

var (
	goDialect = dialect{family: goFamily, comment: "//", open: "/*", close: "*/", quotes: `"'`, raw: "`"}
	cDialect  = dialect{family: cFamily, comment: "//", open: "/*", close: "*/", quotes: `"`, chars: true, oddStarts: "R", oddString: cppRawString,
		members: "->", preprocessor: true, typeFirst: true, imports: (*code).fileImport}
	csharpDialect = dialect{family: csharpFamily, comment: "//", open: "/*", close: "*/", quotes: `"`, hole: "{", triple: true, chars: true, oddStarts: "@", oddString: verbatimString,
		preprocessor: true, typeFirst: true, public: "public", imports: (*code).pathImport}
	javaDialect = dialect{family: javaFamily, comment: "//", open: "/*", close: "*/", quotes: `"`, triple: true, chars: true,
		typeFirst: true, public: "public", imports: (*code).pathImport}
	kotlinDialect = dialect{family: kotlinFamily, nests: true, comment: "//", open: "/*", close: "*/", quotes: `"`, hole: "${", triple: true, chars: true,
		imports: (*code).pathImport}
	swiftDialect = dialect{family: swiftFamily, nests: true, comment: "//", open: "/*", close: "*/", quotes: `"`, hole: `\(`, triple: true, oddStarts: "#", oddString: hashedString,
		preprocessor: true, imports: (*code).pathImport}
	rustDialect = dialect{family: rustFamily, nests: true, comment: "//", open: "/*", close: "*/", long: `"`, chars: true, oddStarts: "r", oddString: hashedString,
		keyed: true, public: "pub", imports: (*code).pathImport}
	zigDialect = dialect{family: zigFamily, comment: "//", quotes: `"'`, oddStarts: `\`, oddString: lineString,
		public: "pub"}
	scriptDialect = dialect{family: scriptFamily, comment: "//", open: "/*", close: "*/", quotes: `"'`, long: "`", hole: "${", oddStarts: "/", oddString: regexLiteral,
		public: "export", imports: (*code).scriptImport}
	dartDialect = dialect{comment: "//", open: "/*", close: "*/", quotes: `"'`, hole: "${", triple: true,
		typeFirst: true, imports: (*code).fileImport}
	phpDialect = dialect{family: phpFamily, comment: "//", open: "/*", close: "*/", long: `"'`, oddStarts: "<?", oddString: phpString,
		members: `-> \`, keyed: true, typeFirst: true, assignDeclares: true, imports: (*code).pathImport}
	pythonDialect = dialect{comment: "#", quotes: `"'`, hole: "{", triple: true,
		keyed: true, blocks: indented, assignDeclares: true, imports: (*code).pythonImport}
	rubyDialect = dialect{family: rubyFamily, comment: "#", open: "=begin", close: "\n=end", quotes: `"'`, hole: "#{", oddStarts: "</%", oddString: rubyString,
		inWords: "?!", blocks: ended, assignDeclares: true, bareCalls: true, imports: (*code).fileImport}
	elixirDialect = dialect{family: elixirFamily, comment: "#", quotes: `"'`, hole: "#{", triple: true, oddStarts: "?~", oddString: elixirString,
		inWords: "?!", blocks: ended, assignDeclares: true, imports: (*code).pathImport}
	luaDialect = dialect{family: luaFamily, comment: "--", open: "--[[", close: "]]", quotes: `"'`, oddStarts: "[", oddString: longBracket,
		members: ":", blocks: ended}
	shellDialect = dialect{family: shellFamily, comment: "#", quotes: `"'`, hole: "$(", oddStarts: "<", oddString: heredoc,
		inWords: "-:", bareCalls: true, imports: (*code).fileImport}
	haskellDialect = dialect{family: haskellFamily, nests: true, comment: "--", open: "{-", close: "-}", quotes: `"`, chars: true,
		inWords: "'", preprocessor: true, bareCalls: true, imports: (*code).pathImport}
	mlDialect     = dialect{family: mlFamily, nests: true, comment: "//", open: "(*", close: "*)", quotes: `"`, chars: true, inWords: "'", bareCalls: true}
	plainDialect  = dialect{comment: "#", quotes: `"'`, triple: true, assignDeclares: true}
	configDialect = dialect{comment: "#", quotes: `"'`, triple: true, textOnly: true}
)
