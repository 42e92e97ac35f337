package evidence

// Fact is something seen of one file. It is a View, Digest, Size, Mode, Exists, Absent or Changed.
type Fact interface{ fact() }

// View is a stretch of a file's lines, or all of it.
type View struct {
	// Text is whole lines. Each ends in a line break, unless it is the file's last and has none.
	// A reader leaves out a line that its recorder cut, and gives a view for each side of it.
	Text string
	// First is the number of the first line shown, from 1, or 0 if that is unknown.
	First int
	// AtEnd says that the file ends where Text does.
	AtEnd bool
	// Breaks is the number of line breaks in the whole file, or 0 if the recorder does not say.
	Breaks int
	Hidden Hidden
}

// WholeView shows all of a file.
func WholeView(text string, hidden Hidden) View {
	return View{Text: text, First: 1, AtEnd: true, Hidden: hidden}
}

// Whole reports whether the view runs from the file's start to its end.
func (v View) Whole() bool { return v.First == 1 && v.AtEnd }

// Digest is a hash of the whole file.
type Digest struct {
	Algorithm Algorithm
	// Hex is in lower case and may be abbreviated.
	Hex string
	// Hidden is what was normalised away before hashing.
	Hidden Hidden
	// Since, if set, says only that the file had this hash at some time from then until the event.
	// Such a digest can confirm a version and never contradicts one.
	Since Time
}

// Unit is what a Size counts.
type Unit uint8

const (
	Bytes Unit = iota
	LineBreaks
)

// Size is a count over the whole file.
type Size struct {
	Count int
	Unit  Unit
}

// Mode says whether the owner may execute the file.
type Mode struct{ Executable bool }

// Exists says that a regular file is there.
type Exists struct{}

// Absent says that nothing is there.
type Absent struct{}

// Changed says that the file is no longer what the agent last saw or wrote.
// A change in the records since then explains it; otherwise it is an unseen change.
type Changed struct {
	// Reread says that the recorder took in the new content, so that its next notice is about a further change.
	Reread bool
}

func (View) fact()    {}
func (Digest) fact()  {}
func (Size) fact()    {}
func (Mode) fact()    {}
func (Exists) fact()  {}
func (Absent) fact()  {}
func (Changed) fact() {}
