package stores

import (
	"errors"
	"io/fs"
	"os"
	"slices"
)

// Presence is what is at a recorded folder's place now.
type Presence string

const (
	Gone Presence = "gone"
	// Emptied means that only hidden entries are left, as after "rm -rf *".
	Emptied   Presence = "emptied"
	Present   Presence = "present"
	NotLooked Presence = "not_checked"
)

// Vanished reports whether the folder is known to be gone or emptied.
func (p Presence) Vanished() bool { return p == Gone || p == Emptied }

// Look is only for a folder that the user's own stores name.
func Look(dir string) Presence {
	switch entries, err := os.ReadDir(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return Gone
	case slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name()[0] != '.' }):
		return Present
	case err == nil:
		return Emptied
	}
	return NotLooked
}
