// Package world is what the models of commands share with replay and the guard:
// a read-only view of a file system, and the effects that a command has on it.
package world

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

// Disk is a partly known file system. It does not follow links.
type Disk interface {
	Stat(path evidence.Path) Entry
	// Read gives what is known of a regular file; for anything else, text.Unknown.
	Read(path evidence.Path) text.Text
	// List gives the sorted names known to be in a folder, and whether there can be no others.
	List(folder evidence.Path) (names []string, complete bool)
}

// Kind is what is at a path.
type Kind uint8

const (
	Unknown Kind = iota // no record says
	Absent
	File
	Folder
	Link
)

// Entry describes a path.
type Entry struct {
	Kind       Kind
	Executable bool
	// Target is where a link points, as it was written.
	Target string
}
