package ingest

import (
	"iter"
	"slices"
	"strings"

	"example.com/recover/evidence"
)

const (
	// wordEnds end an unquoted word. From the first of wildcards on, a word names only the folder before it.
	wordEnds  = " \t\r\n\"'`;|&<>()=,"
	wildcards = "*?[{$%"
	maxWord   = 4096
)

var (
	homeWords = []string{"~", "$HOME", "${HOME}", "$env:USERPROFILE", "$env:HOME", "%USERPROFILE%"}
	moveWords = []string{"cd", "pushd", "Set-Location", "sl", "-C"}
	// A lone slash is mostly division or prose. It names the whole volume only on a line with one of these.
	sweepWords = []string{"rm", "rmdir", "rd", "del", "Remove-Item", "find", "rsync", "shred", "chmod", "cd"}
)

// scriptPaths yields the paths that a command may reach outside the folder dir in which it starts:
// absolute words, words from the home folder, and chains of "..". It goes by spelling alone and errs towards too many.
func scriptPaths(script string, dir, home evidence.Path) iter.Seq[evidence.Path] {
	return func(yield func(evidence.Path) bool) {
		moved := dir
		for line := range strings.Lines(script) {
			moving, sweeping := false, false
			for word, quoted := range words(line) {
				for _, spelling := range [...]string{word, quoted} {
					if !leavesFolder(spelling) {
						continue
					}
					for _, from := range slices.Compact([]evidence.Path{dir, moved}) {
						if path := resolve(spelling, from, home); path != "" && (sweeping || path != path.Dir()) && !yield(path) {
							return
						}
					}
				}
				if moving && word[0] != '-' {
					moved = resolve(max(word, quoted), moved, home)
				}
				moving = slices.Contains(moveWords, word) || moving && word[0] == '-'
				sweeping = sweeping || slices.Contains(sweepWords, word)
			}
			if bareMove := moving || strings.Contains(line, "cd;") || strings.Contains(line, "cd &&"); bareMove && home != "" && !yield(home) {
				return
			}
		}
	}
}

// words yields each word of a line, and for one that opens a quotation also all of that.
func words(line string) iter.Seq2[string, string] {
	return func(yield func(word, quoted string) bool) {
		for start := 0; start < len(line); start++ {
			end := start
			for end < len(line) && (!endsWord(line[end]) || line[end] == ' ' && end > start && line[end-1] == '\\') {
				end++
			}
			if end == start || end-start > maxWord {
				start = end
				continue
			}
			quoted := ""
			if opensQuotation(line[:start]) && end < len(line) && line[end] != line[start-1] {
				quoted, _, _ = strings.Cut(line[start:min(len(line), start+maxWord)], line[start-1:start])
			}
			if !yield(line[start:end], quoted) {
				return
			}
			start = end
		}
	}
}

func opensQuotation(before string) bool {
	last := len(before) - 1
	return last >= 0 && (before[last] == '"' || before[last] == '\'') && (last == 0 || endsWord(before[last-1]))
}

func endsWord(c byte) bool {
	return (c <= '>' || c == '`' || c == '|') && strings.IndexByte(wordEnds, c) >= 0
}

func leavesFolder(word string) bool {
	return word != "" && (strings.IndexByte(`/\~$%`, word[0]) >= 0 || len(word) > 2 && word[1] == ':' || strings.Contains(word, ".."))
}

func resolve(word string, dir, home evidence.Path) evidence.Path {
	word = strings.ReplaceAll(word, `\ `, " ")
	for _, spelling := range homeWords {
		if rest, ok := strings.CutPrefix(word, spelling); ok && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
			word, dir = "."+rest, home
			break
		}
	}
	if strings.HasPrefix(word, "$") { // a variable that was never set is empty
		_, rest, found := strings.Cut(word, "/")
		word = "/" + rest
		if !found {
			return ""
		}
	}
	if at := strings.IndexAny(word, wildcards); at >= 0 {
		word = word[:strings.LastIndexAny(word[:at], `/\`)+1]
	}
	return dir.Resolve(word)
}
