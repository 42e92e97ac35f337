// Package pattern matches regular expressions as sed, grep, Perl, Python and .NET do, or refuses to.
//
// It has a small backtracking matcher of its own because Go's regexp lacks look-around,
// back-references and "$" before a final newline, and steps over empty matches differently.
package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/recover/evidence/plaintext"
)

// Syntax is a dialect of regular expressions.
type Syntax uint8

const (
	Basic    Syntax = iota // POSIX BRE with GNU's extensions
	Extended               // POSIX ERE with GNU's extensions
	Perl                   // on bytes, as without "use utf8"
	Python                 // on code points, unless Bytes is set
	DotNet
)

// Options are a pattern's flags.
type Options struct {
	IgnoreCase bool
	// Multiline, DotAll and Verbose are the flags m, s and x of Perl, Python and .NET.
	Multiline, DotAll, Verbose bool
	// Bytes matches single bytes, with classes that hold only ASCII.
	Bytes bool
	// Portable refuses GNU's extensions to the POSIX dialects.
	Portable bool
}

// ErrRefused is wrapped by every error: the real program may reject the pattern, or match otherwise.
var ErrRefused = errors.New("pattern is not modelled")

func refusal(why string) error { return fmt.Errorf("%w: %s", ErrRefused, why) }

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct {
	syntax Syntax
	tree   *tree
	// narrow is the same POSIX pattern in the C locale. No record names the locale, so both must agree.
	narrow *tree
	ascii  bool
}

// Compile parses a pattern.
func Compile(expr string, syntax Syntax, options Options) (*Regexp, error) {
	options.Bytes = options.Bytes || syntax == Perl
	re := &Regexp{syntax: syntax, ascii: plaintext.IsASCII(expr)}
	var err error
	if re.tree, err = parse(expr, syntax, options); err == nil && syntax <= Extended && !options.Bytes {
		options.Bytes = true
		re.narrow, err = parse(expr, syntax, options)
	}
	if err != nil {
		return nil, err
	}
	return re, nil
}

// Groups is the number of capturing groups.
func (re *Regexp) Groups() int { return re.tree.groups }

// Named gives the number of a named group.
func (re *Regexp) Named(name string) (int, bool) {
	group, ok := re.tree.names[name]
	return group, ok
}

// Match is the start and end offset of a match and then of each group, or -1 for a group that took no part.
type Match []int

// Group is the text of a group. Group 0 is the whole match.
func (m Match) Group(subject string, group int) string {
	if 2*group >= len(m) || m[2*group] < 0 {
		return ""
	}
	return subject[m[2*group]:m[2*group+1]]
}

// Matches reports whether the pattern matches anywhere in subject.
func (re *Regexp) Matches(subject string) (bool, error) {
	found, err := re.FindAll(subject, 1)
	return len(found) > 0, err
}

// FindAll gives successive matches, at most limit unless it is negative.
func (re *Regexp) FindAll(subject string, limit int) ([]Match, error) {
	found, _, err := re.Search(subject, limit)
	return found, err
}

// Search is FindAll, and also gives the steps that it took, so that a caller can bound the work of many searches.
func (re *Regexp) Search(subject string, limit int) (found []Match, steps int, err error) {
	m := newMatcher(re.tree, subject)
	if found, err = m.all(limit); err != nil || re.narrow == nil || re.ascii && plaintext.IsASCII(subject) {
		return found, m.steps, err
	}
	other, err := newMatcher(re.narrow, subject).all(limit)
	if err == nil && !slices.EqualFunc(found, other, slices.Equal) {
		err = refusal("the result depends on the locale")
	}
	return found, m.steps, err
}

// Prefix gives the match that starts subject, or nil. With whole, it must also end subject.
func (re *Regexp) Prefix(subject string, whole bool) (found Match, steps int, err error) {
	m := newMatcher(re.tree, subject)
	found = m.at(0, func(end int) bool { return !whole || end == len(subject) })
	return found, m.steps, m.err
}

// MaxResult bounds the size of any text that a model builds.
const MaxResult = 32 << 20

// Replace puts what with gives in place of each match.
func Replace(subject string, matches []Match, with func(Match) string) (string, error) {
	if len(matches) == 0 {
		return subject, nil
	}
	var out strings.Builder
	done := 0
	for _, match := range matches {
		out.WriteString(subject[done:match[0]])
		out.WriteString(with(match))
		done = match[1]
		if out.Len() > MaxResult {
			return "", refusal("the result is too large")
		}
	}
	out.WriteString(subject[done:])
	return out.String(), nil
}
