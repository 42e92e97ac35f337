package evidence

// WriteRules are the ways in which a tool alters the content that it is asked to write.
// The zero value writes it as given.
type WriteRules struct {
	// Keeps is the form that it carries over from the file that it replaces: BOM, Encoding or both.
	Keeps   Hidden
	Endings Endings
	// SampledEndings says that a new file may get CRLF when several files of the workspace have it.
	SampledEndings bool
}

// Endings is a rule for the line endings of changed text.
type Endings uint8

const (
	// AsGiven leaves line endings alone.
	AsGiven Endings = iota
	// AnyCRLF makes the whole file CRLF if it had one.
	AnyCRLF
	// MostlyCRLF makes the whole file CRLF if most of its lines were.
	MostlyCRLF
)

// EditRules are a string-replacing tool's dialect. The zero value replaces one exact, unique match.
type EditRules struct {
	Endings Endings
	// EmptyTakesNewline says that an empty replacement also removes the line break after the match.
	EmptyTakesNewline bool
}

// EnvelopeRules are a dialect of the "*** Begin Patch" language. The zero value is an unknown one.
type EnvelopeRules struct {
	Applier Applier
	// Verified says that every file is checked first, so that a patch that does not fit changes nothing.
	Verified bool
}

// Applier is an algorithm that fits an envelope's hunks to a file.
type Applier uint8

const (
	// EitherApplier is one of the two below; a result counts only where both agree.
	EitherApplier Applier = iota
	// RewritingApplier rewrites context lines with the patch's text and ends added lines with LF.
	RewritingApplier
	// PreservingApplier leaves context lines and line endings alone.
	PreservingApplier
)
