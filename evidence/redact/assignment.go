package redact

import "strings"

const (
	longestName  = 64
	longestValue = 16 << 10
)

// strength is how surely a name says that its value is secret.
type strength int

const (
	plainName    strength = iota // apiCallId: nothing counts
	weakName                     // cacheKey: only a random value counts
	strongName                   // API_TOKEN: any literal with more than words in it counts
	passwordName                 // db_password: any literal counts
)

func nameStrength(name string) strength {
	name = strings.TrimRight(name, digits+"_")
	ends := func(suffixes ...string) bool {
		for _, suffix := range suffixes {
			if len(name) >= len(suffix) && hasPrefixFold(name[len(name)-len(suffix):], suffix) {
				return true
			}
		}
		return false
	}
	switch {
	case ends("password", "passwd", "passphrase", "psw", "_pw", "-pw", ".pw", "_pwd", "-pwd", ".pwd", "_pass"):
		return passwordName
	case ends("secret", "token", "credential", "credentials", "_auth"):
		return strongName
	case (ends("_id", "author", "publickey", "public_key") || strings.HasSuffix(name, "Id")) && !strings.Contains(strings.ToLower(name), "secret"):
		return plainName
	case ends("key"):
		name = strings.TrimRight(name[:len(name)-len("key")], "_-.")
		if ends("api", "secret", "access", "private", "signing", "encryption", "master", "license") {
			return strongName
		}
	}
	return weakName
}

// assigned is the right-hand side of an assignment.
type assigned struct {
	span
	operator string
	quoted   bool
	// tight says that no space stands around the operator, as in a shell, a URL or a connection string.
	tight bool
}

// scanAssignment finds the value given to a name that has the keyword in it:
// in code, JSON, YAML, XML, a header, an environment file or a command's flag.
func scanAssignment(text string, at, after int) (Finding, bool) {
	nameEnd := nameBytes.end(text, after, longestName)
	name := text[nameBytes.start(text, at, longestName):nameEnd]
	value, ok := valueAfter(text, nameEnd, strings.HasPrefix(name, "--"))
	if !ok {
		return scanDescribed(text, nameEnd)
	}
	literal := text[value.start:value.end]
	named := nameStrength(name)
	if strings.EqualFold(name, "pwd") && at > 0 && text[at-1] == ';' {
		named = passwordName // in a connection string, and not the shell's directory
	}
	if named >= strongName && !strings.EqualFold(name, literal) && value.operator != "," && value.operator != "||" && isLiteral(text, value) {
		if named == passwordName && len(literal) >= 4 {
			return Finding{value.start, value.end, Password}, true
		}
		if len(literal) >= 8 && bareBytes.all(literal) && (strings.ContainsAny(literal, digits) || random(literal)) && (value.quoted || value.tight || !identifier(literal)) {
			return Finding{value.start, value.end, Assignment}, true
		}
	}
	if named == plainName || named == weakName && hasPrefixFold(text[at:], "pass") && !hasPrefixFold(text[at:], "passw") {
		return Finding{}, false
	}
	return randomToken(text, value.start, named)
}

// scanDescribed allows more words, or a type, between the keyword and the operator: `secret access key: …`.
func scanDescribed(text string, from int) (Finding, bool) {
	end := phraseBytes.end(text, from, 21)
	if end == from {
		return Finding{}, false
	}
	if value, ok := valueAfter(text, end, false); ok {
		return randomToken(text, value.start, weakName)
	}
	return Finding{}, false
}

var (
	phraseBytes  = setOf(letters + digits + "_.- \t")
	closingBytes = setOf(" \t\r\n\"'\\]")
	openingBytes = setOf(" \t\r\n=")
)

// valueAfter reads an operator and a value from the end of a name. A flag needs no operator.
func valueAfter(text string, nameEnd int, flag bool) (assigned, bool) {
	var value assigned
	at := closingBytes.end(text, nameEnd, 8)
	for _, operator := range [...]string{":::=", "::=", ":=", "=>", "?=", "||", "=", ":", ">", ","} {
		if at < len(text) && text[at] == operator[0] && strings.HasPrefix(text[at:], operator) {
			value.operator = operator
			break
		}
	}
	switch {
	case value.operator != "":
		value.start = openingBytes.end(text, at+len(value.operator), 8)
		value.tight = value.start == nameEnd+1
		if gap := text[nameEnd:value.start]; strings.Contains(gap, "\n") || strings.Contains(gap, "==") {
			value.operator = "," // a comparison or another line: as little of an assignment as a list is
		}
	case flag && strings.HasPrefix(text[nameEnd:], " ") && !strings.HasPrefix(text[nameEnd:], " -"):
		value.start, value.operator = nameEnd+1, " "
	default:
		return value, false
	}
	value.span, value.quoted = readValue(text, value.start)
	if value.operator == ":" && !value.quoted && strings.HasPrefix(text[value.end:], " = ") {
		value.operator = "=" // what was read is a type
		value.span, value.quoted = readValue(text, value.end+len(" = "))
	}
	if end := strings.Index(text[value.start:value.end], "</"); value.operator == ">" {
		value.end = value.start + end
		if end < 0 {
			value.end, value.operator = value.start, ","
		}
	}
	return value, true
}

// readValue bounds the value at text[from], inside its quotes if it has any. They may be escaped, as in JSON within JSON.
func readValue(text string, from int) (value span, quoted bool) {
	rest := text[from:min(len(text), from+longestValue)]
	escapes := len(rest) - len(strings.TrimLeft(rest, `\`))
	if escapes < len(rest) && strings.IndexByte("\"'`", rest[escapes]) >= 0 {
		quote, end := rest[:escapes+1], escapes+1
		for end < len(rest) && rest[end] != '\n' && rest[end] != '\r' && !strings.HasPrefix(rest[end:], quote) {
			if rest[end] == '\\' && end+escapes+1 < len(rest) && rest[end+1] != '\n' {
				end += escapes + 1
			}
			end++
		}
		return span{from + len(quote), from + end}, true
	}
	end := 0
	for end < len(rest) && bareBytes[rest[end]] && rest[end] != ';' && rest[end] != ',' && !startsEscape(rest[end:]) {
		end++
	}
	return span{from, from + end}, false
}

func startsEscape(text string) bool {
	rest := strings.TrimLeft(text, `\`)
	return len(rest) < len(text) && (rest == "" || strings.IndexByte("nr\"\n", rest[0]) >= 0)
}

// isLiteral tells a value from an expression that yields one.
func isLiteral(text string, value assigned) bool {
	literal := text[value.start:value.end]
	if placeholder(literal) {
		return false
	}
	if value.quoted {
		// The closing quote of `"password: " + x` opens no value.
		return strings.IndexByte(" ,)", literal[0]) < 0 && !strings.HasPrefix(literal, `\n`)
	}
	if value.operator == ":=" || literal[0] == ':' || literal[0] == '%' && len(literal) <= 4 || literal[0] == '(' && !value.tight {
		return false
	}
	trimmed := strings.TrimLeft(literal, "&*!@[]")
	head := trimmed[:nameBytes.end(trimmed, 0, len(trimmed))]
	rest := trimmed[len(head):]
	if head == "" || !isLetter(head[0]) && head[0] != '_' || rest != "" && strings.IndexByte("([{<)}]", rest[0]) < 0 {
		return strings.ContainsAny(literal, letters+digits)
	}
	call := strings.HasPrefix(rest, "(") && strings.HasSuffix(rest, ")") && !value.tight
	if len(literal) >= 8 && !call && !wordy(head) && strings.ContainsAny(literal, digits) && !selector(head) {
		return true
	}
	// What is left is spelled like a variable. It is a value only where a line or a shell word ends with it.
	next := text[value.end:min(len(text), value.end+2)]
	ends := next == "" || strings.IndexByte("\r\n\\\"'", next[0]) >= 0 || next == " #" || value.tight && next[0] != ','
	named := nameStrength(head) >= strongName && !strings.ContainsAny(head, digits)
	return rest == "" && ends && !named && !selector(head) && (value.operator != " " || !wordy(head) || strings.ContainsAny(head, digits))
}

// selector reports whether name reads like pkg.Name or a.b.c.
func selector(name string) bool {
	first, _, dotted := strings.Cut(name, ".")
	return dotted && first != "" && isLetter(first[0]) && (wordy(name) || wordy(first) || !strings.ContainsAny(name, digits) || len(first) <= 10 && first == strings.ToLower(first)) &&
		len(name) <= longestName && !strings.Contains(name, "-")
}

// identifier reports whether name is words but for a number or two, like testRSA2048Key.
func identifier(name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return '0' <= r && r <= '9' })
	rest := strings.Join(parts, "_")
	words := wordLetters(rest)
	return len(parts) <= 3 && len(name)-len(rest) <= 5 && words >= 8 && 2*words > len(rest)
}

// randomToken accepts a whole token that looks drawn by a machine.
func randomToken(text string, start int, named strength) (Finding, bool) {
	end := tokenBytes.end(text, start, longestValue)
	token := text[start:end]
	if len(token) < 12 || end < len(text) && strings.IndexByte("([{:", text[end]) >= 0 {
		return Finding{}, false
	}
	if !random(token) || identifier(token) || acronyms(token) {
		return Finding{}, false
	}
	quoted, hasWords := strings.IndexByte("\"'`", text[start-1]) >= 0, 5*wordLetters(token) > 2*len(token)
	argument := strings.Contains(strings.TrimRight(token, "="), "=") && !strings.ContainsAny(token, digits)
	if !quoted && (selector(token) || argument || hasWords && text[start-1] == ' ' && !strings.ContainsAny(token, "-+/")) {
		return Finding{}, false // an expression
	}
	mixed := strings.ContainsAny(token, digits) || !hasWords && (named >= strongName || strings.ContainsAny(token, "+/="))
	return Finding{start, end, Assignment}, mixed && (entropy(token) > 3.5 || named >= strongName && quoted)
}

// acronyms reports whether token is a constant like TLS_AES_128_GCM: short parts, of which several have no digit.
func acronyms(token string) bool {
	plain := 0
	for part := range strings.FieldsFuncSeq(token, func(r rune) bool { return strings.ContainsRune("_-./", r) }) {
		switch {
		case len(part) > 10:
			return false
		case !strings.ContainsAny(part, digits) && !hexBytes.all(part) && (part == strings.ToUpper(part) || part[1:] == strings.ToLower(part[1:])):
			plain++
		}
	}
	return plain >= 2
}
