package gitobj

import (
	"strconv"
	"strings"
)

// Step goes from a commit to its parent number Parent, counted from 0, Times times over.
type Step struct{ Parent, Times int }

// ParseRevision splits a revision such as "main~2^2" into its name and the steps back from there.
func ParseRevision(revision string) (name string, steps []Step, ok bool) {
	revision = strings.TrimSuffix(strings.TrimSuffix(revision, "^{commit}"), "^{}")
	cut := strings.IndexAny(revision, "~^")
	if cut < 0 {
		return revision, nil, revision != ""
	}
	for rest := revision[cut:]; rest != ""; {
		operator, tail := rest[0], strings.TrimLeft(rest[1:], "0123456789")
		count, err := 1, error(nil)
		if digits := rest[1 : len(rest)-len(tail)]; digits != "" {
			count, err = strconv.Atoi(digits)
		}
		switch {
		case err != nil || operator != '~' && operator != '^':
			return "", nil, false
		case operator == '~':
			steps = append(steps, Step{Times: count})
		case count > 0:
			steps = append(steps, Step{Parent: count - 1, Times: 1})
		}
		rest = tail
	}
	return revision[:cut], steps, cut > 0
}

// RefNames lists the refs that a short name may mean, in git's order of preference.
func RefNames(name string) []string {
	return []string{name, "refs/" + name, "refs/tags/" + name, "refs/heads/" + name, "refs/remotes/" + name, "refs/remotes/" + name + "/HEAD"}
}

// Refs is where a repository's names point.
type Refs struct {
	// Head is the commit that is checked out, and Branch its branch. Either may be empty.
	Head   string `json:"head,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Names maps whole names, such as "refs/heads/main", to ids.
	Names map[string]string `json:"names,omitempty"`
	// Log is the history of HEAD, oldest first, if the repository keeps one.
	Log []Move `json:"log,omitempty"`
}

// Move is one entry of a reflog.
type Move struct {
	To string `json:"to"`
	// Seconds counts from 1970.
	Seconds int64 `json:"seconds"`
	// Reset says that git reset made the move, which may have left the files as they were.
	Reset bool `json:"reset,omitempty"`
}
