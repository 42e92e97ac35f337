package redact

import (
	"regexp"
	"strings"
	"sync"
)

// scanAuthorization finds the credentials of an Authorization header, whatever the scheme.
func scanAuthorization(text string, _, after int) (Finding, bool) {
	value, ok := valueAfter(text, after, false)
	if !ok {
		return Finding{}, false
	}
	start := value.start
	schemeEnd := nameBytes.end(text, start, 24)
	scheme := strings.ToLower(text[start:schemeEnd])
	next := blankBytes.end(text, schemeEnd, 8)
	switch {
	case next == schemeEnd:
	case scheme == "digest" || scheme == "oauth" || strings.HasPrefix(scheme, "aws4-"):
		// These carry a list of parameters.
		if end := lineBytes.end(text, next, longestValue); strings.Contains(text[next:end], "=") {
			return Finding{next, end, Authorization}, true
		}
		start = next
	case !random(scheme):
		start = next
	}
	end := credentialBytes.end(text, start, longestValue)
	credentials := text[start:end]
	known := start > value.start && (scheme == "bearer" || scheme == "basic" || scheme == "token")
	plain := wordy(credentials) && !strings.ContainsAny(credentials, digits+"=") || selector(credentials) || placeholder(credentials)
	return Finding{start, end, Authorization}, known && len(credentials) >= 6 && !plain || random(credentials) && !plain
}

var (
	credentialBytes = setOf(letters + digits + "+/_-.=~:|@")
	lineBytes       = allBut("\r\n'")
	userInfoBytes   = allBut(" \t\r\n\x00\"`/<>\\")
)

func scanBearer(text string, _, after int) (Finding, bool) {
	end := tokenBytes.end(text, after, longestValue)
	return Finding{after, end, Authorization}, end-after >= 16 && random(text[after:end])
}

// scanCookies finds the whole value of a Cookie or Set-Cookie header, if any cookie in it is random.
func scanCookies(text string, _, after int) (Finding, bool) {
	value, ok := valueAfter(text[:min(len(text), after+preview)], after, false)
	if !ok || value.operator != ":" {
		return Finding{}, false
	}
	end := value.start
	for end < min(len(text), value.start+longestValue) && (bareBytes[text[end]] || text[end] == ' ') && text[end] != '\\' {
		end++
	}
	for cookie := range strings.SplitSeq(text[value.start:end], ";") {
		if _, content, _ := strings.Cut(cookie, "="); len(content) >= 16 && random(strings.ReplaceAll(content, "%", "")) {
			return Finding{value.start, end, Authorization}, true
		}
	}
	return Finding{}, false
}

// scanURL finds the password in scheme://user:password@host, or a token in the user's place.
func scanURL(text string, _, after int) (Finding, bool) {
	authority := text[after:userInfoBytes.end(text, after, 1024)]
	end := strings.LastIndexByte(authority, '@')
	if end < 0 {
		return Finding{}, false
	}
	user, password, ok := strings.Cut(authority[:end], ":")
	if len(user) >= 20 && random(user) {
		return Finding{after, after + end, URLPassword}, true
	}
	return Finding{after + len(user) + 1, after + end, URLPassword}, ok && !placeholder(password) && password != "%s"
}

// scanUserFlag finds the credentials in curl's `-u user:password`.
func scanUserFlag(text string, at, after int) (Finding, bool) {
	if !strings.Contains(text[max(0, at-1024):at], "curl") {
		return Finding{}, false
	}
	value, _ := readValue(text, openingBytes.end(text, after, 4))
	user, password, ok := strings.Cut(text[value.start:value.end], ":")
	return Finding{value.start, value.end, Password}, ok && (!placeholder(password) || random(user))
}

// scanLoginCall finds the literal in login(user, "password").
func scanLoginCall(text string, _, after int) (Finding, bool) {
	rest := text[after:min(len(text), after+512)]
	if !strings.HasPrefix(strings.TrimLeft(rest, " \t"), "(") {
		return Finding{}, false
	}
	groups := loginArguments().FindStringSubmatchIndex(rest)
	if groups == nil {
		return Finding{}, false
	}
	start, end := secretGroup(groups, 0)
	return Finding{after + start, after + end, Password}, !placeholder(rest[start:end])
}

var loginArguments = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t]*\([^,()\r\n]+,[ \t]*\\?(?:"([^\r\n]{4,}?)\\?"|'([^\r\n]{4,}?)'|\x60([^\r\n]{4,}?)\x60)[ \t]*\)`)
})
