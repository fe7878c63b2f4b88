package tools

// Output is a tool's answer.
type Output struct {
	Text string
	// Failed marks an answer that reports a failure, such as a command's non-zero exit.
	Failed bool
	// Mode is the read mode that was used, if any.
	Mode string
	// Sources are what the caller would have been sent without lean-ctx. With none, the call saved nothing.
	Sources []Source
}

// Source is one plain text that an answer stands for.
type Source struct {
	Kind SourceKind
	// Key is a file's absolute path, or a command line.
	Key string
	// Text is the whole file, the command's whole output, or the plain matching lines.
	Text string
	// Form says how much of Text the answer gives.
	Form Form
}

// SourceKind says what a source is.
type SourceKind uint8

// The kinds of source.
const (
	FromFile SourceKind = iota
	FromCommand
	FromSearch
)

// Form is how an answer gives a source.
type Form uint8

// The forms.
const (
	Whole      Form = iota
	Compressed      // a view that we chose to make shorter
	Part            // the lines that the caller asked for
	Known           // a stub or a delta, for a caller that holds the text
)
