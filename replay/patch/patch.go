// Package patch applies each tool's dialect of writes, edits and patches to partly known text, as pure functions.
// Where a tool's result is not certain, the text says so with doubt or hidden traits.
package patch

import (
	"errors"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

var (
	// ErrConflict reports a change that is known not to fit.
	ErrConflict = errors.New("does not fit the file")
	// ErrUnplaced reports a change to a file of which too little is known to place it.
	ErrUnplaced = errors.New("has no place in what is known of the file")
	// ErrMalformed reports a patch that its program would refuse to read.
	ErrMalformed = errors.New("not a valid patch")
)

// FileError names the file at which a patch stopped.
type FileError struct {
	Path evidence.Path
	Err  error
}

func (e *FileError) Error() string { return string(e.Path) + ": " + e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

// proven reports whether all of t is known for sure, but for the traits that a tool does not see.
func proven(t text.Text, unseen evidence.Hidden) bool {
	_, whole := t.Whole()
	return whole && t.Doubt() == 0 && t.Hidden()&^unseen == 0
}

// result is a file's content after a change, with what the tool's rules leave uncertain about it.
type result struct {
	content string
	hidden  evidence.Hidden
	doubt   text.Doubt
}

// transform applies a change to t. See text.Text.Transform for unique.
func transform(t text.Text, unique bool, change func(string) (result, error)) (text.Text, error) {
	var r result
	after, err := t.Transform(unique, func(content string) (_ string, err error) {
		r, err = change(content)
		return r.content, err
	})
	if err != nil {
		return t, err
	}
	return after.Hiding(r.hidden).Doubted(r.doubt), nil
}
