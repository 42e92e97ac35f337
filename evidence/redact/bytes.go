package redact

import (
	"iter"
	"strings"
)

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

// byteSet is a character class.
type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for _, c := range []byte(members) {
		set[c] = true
	}
	return &set
}

func allBut(excluded string) *byteSet {
	set := setOf(excluded)
	for c := range set {
		set[c] = !set[c]
	}
	return set
}

var (
	nameBytes   = setOf(letters + digits + "_.-")
	base64Bytes = setOf(letters + digits + "+/_-")
	tokenBytes  = setOf(letters + digits + "+/_-.=~")
	hexBytes    = setOf(digits + "abcdefABCDEF")
	blankBytes  = setOf(" \t")
	// bareBytes may stand in a value that has no quotes.
	bareBytes = allBut(" \t\r\n\x00\"'`")
)

// end is where the run of members that starts at text[from] ends, at most limit bytes on.
func (s *byteSet) end(text string, from, limit int) int {
	stop := min(len(text), from+limit)
	for from < stop && s[text[from]] {
		from++
	}
	return from
}

// start is where the run of members that ends before text[to] starts, at most limit bytes back.
func (s *byteSet) start(text string, to, limit int) int {
	stop := max(0, to-limit)
	for to > stop && s[text[to-1]] {
		to--
	}
	return to
}

func (s *byteSet) all(text string) bool { return s.end(text, 0, len(text)) == len(text) }

// runs yields the bounds of each run of at least shortest members.
// It looks backwards from where such a run would end, and so skips most of ordinary text.
func (s *byteSet) runs(text string, shortest int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from := 0; from+shortest <= len(text); {
			if start := s.start(text, from+shortest, shortest); start > from {
				from = start
				continue
			}
			end := s.end(text, from+shortest, len(text))
			if !yield(from, end) {
				return
			}
			from = end + 1
		}
	}
}

// occurrences yields each place where word starts.
func occurrences(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from++ {
			at := strings.Index(text[from:], word)
			from += at
			if at < 0 || !yield(from) {
				return
			}
		}
	}
}

func hasPrefixFold(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := len(prefix) - 1; i >= 0; i-- {
		if a, b := text[i], prefix[i]; a != b && !(a^b == 0x20 && isLetter(a)) {
			return false
		}
	}
	return true
}

func isLetter(c byte) bool { return isLower(c | 0x20) }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }

// WordSet finds many words in one pass, without regard to ASCII case, by a hash of their first three bytes.
type WordSet struct {
	words []string
	// first holds, for each hash, one more than the index of a word; next chains those that share it.
	first [1 << hashBits]int32
	next  []int32
}

const (
	hashBits = 14
	// ShortestWord is the length that a WordSet needs of its words.
	ShortestWord = 3
)

func hashOf(threeBytes uint32) uint32 {
	return (threeBytes&0xffffff | 0x202020) * 0x9e3779b1 >> (32 - hashBits)
}

// NewWordSet indexes words of at least ShortestWord bytes.
func NewWordSet(words []string) *WordSet {
	set := &WordSet{words: words, next: make([]int32, len(words))}
	for i, word := range words {
		hash := hashOf(uint32(word[0])<<16 | uint32(word[1])<<8 | uint32(word[2]))
		set.next[i], set.first[hash] = set.first[hash], int32(i+1)
	}
	return set
}

// In yields the place and index of each word in text, in order of place.
func (s *WordSet) In(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		var recent uint32
		for i := range len(text) {
			recent = recent<<8 | uint32(text[i])
			for word := s.first[hashOf(recent)]; word != 0; word = s.next[word-1] {
				at := i + 1 - ShortestWord
				if at >= 0 && hasPrefixFold(text[at:], s.words[word-1]) && !yield(at, int(word-1)) {
					return
				}
			}
		}
	}
}
