package claude

import (
	"golang.org/x/mod/semver"

	"example.com/recover/evidence"
)

// version is the recording program's. One that cannot be read is older than all others.
type version string

// The releases from which a behaviour is known to hold.
const (
	second version = "2.0.0"
	// hidesForm: a read may drop a byte order mark and decode UTF-16.
	hidesForm version = "2.1.0"
	// numbersMatches: Grep numbers its lines unless it is told not to.
	numbersMatches version = "2.1.0"
	// writesAsGiven: Write no longer converts line endings.
	writesAsGiven version = "2.1.77"
	// awaitsBackups: a tool waits for a file's first backup before it changes the file.
	awaitsBackups version = "2.1.101"
	// exactSpills: spilled output is a copy that nothing trimmed.
	exactSpills version = "2.1.150"
	// current: invalid UTF-8 is refused, and a notice numbers all of its lines as they are now.
	current version = "2.1.358"
)

func (v version) from(release version) bool {
	return semver.Compare("v"+string(v), "v"+string(release)) >= 0
}

// first reports whether v is known to be of the 1.0 line.
func (v version) first() bool { return v.from("0.0.0") && !v.from(second) }

// readHides is what a read does not show.
func (v version) readHides() evidence.Hidden {
	if v.from("0.0.0") && !v.from(hidesForm) {
		return evidence.LineEndings | evidence.InvalidBytes
	}
	return evidence.Form | evidence.InvalidBytes
}

func (v version) editRules() evidence.EditRules {
	rules := evidence.EditRules{
		Matcher: evidence.CurlingQuotes, Endings: evidence.UniformCRLF, Invalid: evidence.ReplacesInvalid,
		UTF16: true, EmptyTakesNewline: true,
	}
	switch {
	case v.first():
		rules.Matcher, rules.Endings = evidence.AnyQuotes, evidence.MostlyCRLF
	case v.from(current):
		rules.Invalid = evidence.RefusesInvalid
	}
	return rules
}

func (v version) writeRules() evidence.WriteRules {
	if v.from(writesAsGiven) {
		return evidence.WriteRules{Keeps: evidence.BOM | evidence.Encoding}
	}
	return evidence.WriteRules{Keeps: evidence.Encoding, Endings: evidence.MostlyCRLF, SampledEndings: true}
}
