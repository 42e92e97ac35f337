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
	// UniformCRLF keeps a CRLF file so. What it does to a file of mixed endings is not certain.
	UniformCRLF
	// OnlyCRLF keeps a CRLF file so, and makes a file of mixed endings LF.
	OnlyCRLF
	// PerhapsCRLF is AnyCRLF in some versions of the tool, and AsGiven in others.
	PerhapsCRLF
)

// EditRules are a string-replacing tool's dialect. The zero value replaces one exact, unique match.
type EditRules struct {
	Matcher Matcher
	// Endings, unless AsGiven, also says that the tool reads CRLF as LF before it matches.
	Endings Endings
	Invalid InvalidUTF8
	// UTF16 says that a file with a UTF-16 byte order mark is edited as text and stays UTF-16.
	UTF16 bool
	// EmptyTakesNewline says that an empty replacement also removes the line break after the match.
	EmptyTakesNewline bool
}

// Matcher is a way to find the old string of a replacement.
type Matcher uint8

const (
	// Literal finds only the very string.
	Literal Matcher = iota
	// AnyQuotes falls back on letting straight quotes match curly ones.
	AnyQuotes
	// CurlingQuotes is AnyQuotes, and may then write the straight quotes of the new string curly.
	CurlingQuotes
	// AnyPunctuation falls back on letting plain quotes, dashes and spaces match others,
	// and then on ignoring the whitespace at the ends of lines.
	AnyPunctuation
	// Cascade tries ever looser comparisons until one finds a single place. It has its own rule for line endings.
	Cascade
	// Normalising matches all replacements against the original at once. It unifies the file's line endings,
	// and if one match is loose it rewrites the whole file in the loose form.
	Normalising
	// ByDiff is a tool whose way of matching is not known: the recorded diff says what it did.
	ByDiff
	// Guessed is such a tool where no diff was recorded. The literal result is in doubt until something confirms it.
	Guessed
)

// InvalidUTF8 is what an editing tool does with a file that is not valid UTF-8.
type InvalidUTF8 uint8

const (
	KeepsInvalid InvalidUTF8 = iota
	RefusesInvalid
	// ReplacesInvalid writes U+FFFD in place of the invalid bytes.
	ReplacesInvalid
)

// EnvelopeRules are a dialect of the "*** Begin Patch" language. The zero value is an unknown one.
type EnvelopeRules struct {
	Applier Applier
	// Verified says that every file is checked first, so that a patch that does not fit changes nothing.
	Verified bool
	// NoRepeats says that a patch which names one file twice is refused.
	NoRepeats bool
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
	// LenientApplier is a RewritingApplier that skips what it cannot read and ignores "*** End of File".
	LenientApplier
	// UnknownApplier fits hunks in a way that is not known. Its updates are guesses.
	UnknownApplier
)
