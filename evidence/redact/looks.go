package redact

import (
	"math"
	"slices"
	"strings"
)

// entropy is the Shannon entropy of the bytes, in bits each.
func entropy(value string) float64 {
	var counts [256]int32
	for i := range len(value) {
		counts[value[i]]++
	}
	bits := 0.0
	for i := range len(value) {
		if n := counts[value[i]]; n > 0 {
			share := float64(n) / float64(len(value))
			bits -= float64(share * math.Log2(share)) // the conversion keeps processors from fusing the two steps
			counts[value[i]] = 0
		}
	}
	return bits
}

// followers lists, for each letter, those that commonly come next in English words and in identifiers.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeijloruy", "acehiklortuy", "adeilorsuy", "abcdefgilmnpqrstvwxy", "aefilortuy", "aehilnorsu",
	"aeiortu", "abcdefglmnoprstvxz", "eosu", "eins", "adeilostuy", "abeimopsu", "acdefgiklnopstuvy",
	"abcdfgiklmnoprstuvwx", "aehiloprstuy", "u", "acdegiklmnorstuvy", "acehiklmopstuwy", "acehiloprstuy",
	"abcdefgilmnprst", "aeio", "aehinor", "aeipt", "eimnopst", "aeio",
}

// wordLetters counts the bytes that belong to pronounceable words of three letters or more, and to separators.
func wordLetters(value string) int {
	count := 0
	for start := 0; start < len(value); {
		end, pronounceable := start+1, isLetter(value[start])
		for ; isLetter(value[start]) && end < len(value) && isLetter(value[end]); end++ {
			if isUpper(value[end]) && (isLower(value[end-1]) || end+1 < len(value) && isLower(value[end+1])) {
				break
			}
			pronounceable = pronounceable && strings.IndexByte(followers[value[end-1]|0x20-'a'], value[end]|0x20) >= 0
		}
		if pronounceable && end-start >= 3 {
			count += end - start
			if end < len(value) && strings.IndexByte("_-./ ", value[end]) >= 0 {
				count++
			}
		}
		start = end
	}
	return count
}

// wordy reports whether most of value is words, as in a name.
func wordy(value string) bool { return wordLetters(value)*100 > len(value)*60 }

// prose reports whether nearly all of value is words, so that no token can hide in it.
func prose(value string) bool { return len(value)-wordLetters(value) <= min(len(value)/4, 10) }

// random reports whether value looks drawn by a machine.
func random(value string) bool {
	return len(value) >= 10 && tokenBytes.all(value) && !wordy(value) && entropy(value) >= 3 && !placeholder(value)
}

// filler reports whether value is a sample of the kind that documentation shows.
func filler(value string) bool {
	return value == "" || strings.Count(value, value[:1]) == len(value) || strings.HasSuffix(value, "EXAMPLE") ||
		strings.Contains(value, letters[:26])
}

// placeholder reports whether value stands for a secret that is kept elsewhere: a variable, a template or a path.
func placeholder(value string) bool {
	if filler(value) {
		return true
	}
	if strings.HasPrefix(value, "REDACTED") || strings.HasPrefix(value, "[REDACTED") {
		return value == "REDACTED" || strings.IndexByte(value, ']') == len(value)-1
	}
	for _, pair := range [...][2]string{{"${", "}"}, {"$(", ")"}, {"{", "}"}, {"#{", "}"}, {"<", ">"}, {"%", "%"}, {"%(", ")s"}} {
		if strings.HasPrefix(value, pair[0]) && strings.HasSuffix(value, pair[1]) {
			return true
		}
	}
	if name, ok := strings.CutPrefix(value, "$"); ok {
		name = strings.TrimPrefix(name, "env:")
		return nameBytes.all(name) && (wordy(name) || !strings.ContainsAny(name, digits) && name == strings.ToUpper(name))
	}
	lower := strings.ToLower(value)
	starts := func(prefix string) bool { return strings.HasPrefix(lower, prefix) }
	return slices.ContainsFunc([]string{"${", "$(", "{{", "your_", "your-", "/home/", "/users/", "/etc/", "/run/", "/tmp/", "/usr/", "/var/", "~/", "./", "../"}, starts) ||
		slices.Contains([]string{"true", "false", "null", "none", "undefined", "string", "password", "secret", "token", "example", "placeholder", "redacted", "required", "optional"}, lower)
}
