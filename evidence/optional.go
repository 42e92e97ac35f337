package evidence

import "io"

// Exporter is a Reader whose recorder keeps its sessions in SQLite.
type Exporter interface {
	// Export writes the session rows of a private copy of a database as JSON lines that the reader claims.
	// It fails on a database of another program.
	Export(copyPath string, w io.Writer) error
}

// Triager is a Reader that can clear a damaged record of suspicion.
type Triager interface {
	// Harmless reports whether the intact start of a damaged record shows that it held no change.
	Harmless(damaged []byte) bool
}

// Screener is a Reader whose stores mix evidence with private files that no pattern can tell apart.
type Screener interface {
	// Admit reports whether a record or side file may be stored. Sibling reads a file of the same folder.
	Admit(path string, sibling func(name string) ([]byte, bool)) bool
}

// Rejection is an error from Reader.Index that refuses the whole file. It is for formats that enforce a schema.
type Rejection struct{ Field, Reason string }

func (r *Rejection) Error() string { return r.Field + ": " + r.Reason }
