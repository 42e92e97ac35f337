package pattern

import "strings"

// Listed reports whether word is among the space-separated words of list. A space at either end lists the empty word.
func Listed(list, word string) bool {
	for at := 0; at <= len(list); at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		at += i
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') && !strings.Contains(word, " ") {
			return true
		}
	}
	return false
}
