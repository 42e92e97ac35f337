package evidence

// Hidden is the set of traits of some text that its recorder did not keep faithfully.
// Zero means that the text is the true bytes.
type Hidden uint16

const (
	LineEndings     Hidden = 1 << iota // CRLF is shown as LF
	BOM                                // a leading byte order mark is dropped
	Encoding                           // UTF-16 or a legacy encoding is shown as UTF-8
	FinalNewline                       // whether the last line ends in a line break
	LeadingBlanks                      // blank lines at the start are dropped
	FirstIndent                        // the first line loses its indentation
	TrailingBlanks                     // all whitespace at the end is dropped
	LineEndSpace                       // every line loses its trailing whitespace
	LeadingTabs                        // each leading tab is shown as two spaces
	Indentation                        // indentation is not to be trusted at all
	InvalidBytes                       // invalid UTF-8 is shown as U+FFFD
	CodePage                           // characters outside ASCII may be garbled
	TerminalEscapes                    // colour codes are dropped
	Redaction                          // a redaction marker stands in place of some text

	// Form is how a file stores its text, which an earlier exact version can supply.
	Form = LineEndings | BOM | Encoding
	// OuterSpace is what trimming both ends hides.
	OuterSpace = LeadingBlanks | FirstIndent | TrailingBlanks
)

// Has reports whether any of the traits is hidden.
func (h Hidden) Has(traits Hidden) bool { return h&traits != 0 }
