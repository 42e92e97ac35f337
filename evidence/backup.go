package evidence

// Backup is a Fact: the bytes that a file had just before its first change since a time.
// It shows the present content only if nothing has touched the file since then.
type Backup struct {
	Content string
	Since   Time
}

// Reformats is an Action: the event's session runs a formatter on each file with one of these endings
// after its tools have written it, and does not record the outcome. It speaks for earlier events too.
type Reformats struct{ Suffixes []string }

func (Backup) fact()      {}
func (Reformats) action() {}
