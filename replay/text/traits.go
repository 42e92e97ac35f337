package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

const everyLine = evidence.LineEndings | evidence.LineEndSpace | evidence.Indentation | evidence.TerminalEscapes

// annotate marks each line of data with those hidden traits that can have altered it.
func annotate(data string, hidden evidence.Hidden, atStart, atEnd bool) []piece {
	if data == "" {
		return nil
	}
	first, last := lineEnd(data), lastLineStart(data)
	pieces := []piece{{data: data[:first]}}
	if first < last {
		pieces = append(pieces, piece{data: data[first:last]})
	}
	if first <= last {
		pieces = append(pieces, piece{data: data[last:]})
	}
	signs := suspected(data, hidden)
	if signs != 0 {
		pieces = explode(pieces)
	}
	for i := range pieces {
		p := &pieces[i]
		p.hidden = hidden&everyLine | suspected(p.data, signs)
		if !strings.HasSuffix(p.data, "\n") {
			p.hidden &^= evidence.LineEndings
		}
		if i == 0 {
			p.hidden |= hidden & (evidence.LeadingBlanks | evidence.FirstIndent)
			if atStart {
				p.hidden |= hidden & (evidence.BOM | evidence.Encoding)
			}
		}
		if i == len(pieces)-1 {
			p.hidden |= hidden & evidence.TrailingBlanks
			if atEnd && hidden.Has(evidence.FinalNewline) {
				p.hidden |= hidden & (evidence.FinalNewline | evidence.LineEndings)
			}
		}
		p.hidden = withImplied(p.hidden)
	}
	return pieces
}

// suspected picks, of the traits that depend on content, those that data shows a sign of.
func suspected(data string, hidden evidence.Hidden) (found evidence.Hidden) {
	if hidden.Has(evidence.InvalidBytes) && strings.Contains(data, "\ufffd") {
		found |= evidence.InvalidBytes
	}
	if hidden.Has(evidence.CodePage|evidence.Encoding) && !plaintext.IsASCII(data) {
		found |= hidden & (evidence.CodePage | evidence.Encoding)
	}
	if hidden.Has(evidence.CodePage) && strings.Contains(data, "?") {
		found |= evidence.CodePage
	}
	if hidden.Has(evidence.LeadingTabs) && (strings.HasPrefix(strings.TrimPrefix(data, plaintext.BOM), "  ") || strings.Contains(data, "\n  ")) {
		found |= evidence.LeadingTabs
	}
	if hidden.Has(evidence.Redaction) && markerAt(data) >= 0 {
		found |= evidence.Redaction
	}
	return found
}

// withImplied adds the narrower traits that a wider one hides too, so that what two views
// both leave unproven is the intersection of their sets.
func withImplied(hidden evidence.Hidden) evidence.Hidden {
	if hidden.Has(evidence.TrailingBlanks) {
		hidden |= evidence.LineEndSpace | evidence.FinalNewline
	}
	if hidden.Has(evidence.LineEndSpace) {
		hidden |= evidence.LineEndings
	}
	if hidden.Has(evidence.Indentation) {
		hidden |= evidence.LeadingTabs | evidence.FirstIndent
	}
	if hidden.Has(evidence.CodePage) {
		hidden |= evidence.InvalidBytes | evidence.Encoding
	}
	return hidden
}

// hiddenAtEnd is what a view that reaches the end leaves unproven there. An empty file has no line to carry the rest.
func hiddenAtEnd(hidden evidence.Hidden, empty bool) unproven {
	if empty {
		return unproven{hidden: hidden & (evidence.BOM | evidence.Encoding | evidence.FinalNewline | evidence.OuterSpace)}
	}
	return unproven{hidden: hidden & evidence.TrailingBlanks}
}

// sameLine reports whether two lines can be one, given what is hidden of either.
func sameLine(a, b string, hidden evidence.Hidden) bool {
	if a == b {
		return true
	}
	if hidden.Has(evidence.Encoding) && !(utf8.ValidString(a) && utf8.ValidString(b)) {
		hidden |= evidence.CodePage
	}
	a, b = visible(a, hidden), visible(b, hidden)
	return a == b || hidden.Has(evidence.Redaction) && (redactedFrom(a, b) || redactedFrom(b, a))
}

// visible reduces a line to what every recorder would show of it.
func visible(line string, hidden evidence.Hidden) string {
	line, terminated := strings.CutSuffix(line, "\n")
	line, marked := strings.CutPrefix(line, plaintext.BOM)
	if hidden.Has(evidence.TerminalEscapes) {
		line = withoutEscapes(line)
	}
	if hidden.Has(evidence.LineEndSpace) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
	} else if hidden.Has(evidence.LineEndings) {
		line = strings.TrimSuffix(line, "\r")
	}
	if hidden.Has(evidence.FirstIndent) {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
	} else if rest := strings.TrimLeft(line, "\t"); hidden.Has(evidence.LeadingTabs) {
		line = strings.Repeat("  ", len(line)-len(rest)) + rest
	}
	if hidden.Has(evidence.CodePage) {
		line = without(line, func(r rune) bool { return r >= utf8.RuneSelf || r == '?' })
	} else if hidden.Has(evidence.InvalidBytes) {
		line = without(line, func(r rune) bool { return r == utf8.RuneError })
	}
	if marked && !hidden.Has(evidence.BOM|evidence.Encoding) {
		line = plaintext.BOM + line
	}
	if terminated && !hidden.Has(evidence.FinalNewline) {
		line += "\n"
	}
	return line
}

func without(line string, drop func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(line, drop), "")
}

func withoutEscapes(line string) string {
	for {
		before, sequence, found := strings.Cut(line, "\x1b[")
		end := strings.IndexFunc(sequence, func(r rune) bool { return r >= '@' && r <= '~' })
		if !found || end < 0 {
			return line
		}
		line = before + sequence[end+1:]
	}
}

func markerAt(line string) int {
	if at := strings.Index(line, "REDACTED"); at >= 0 {
		return at
	}
	return strings.Index(line, "redacted")
}

// redactedFrom reports whether marked could be plain with something blanked, judging by what precedes the marker.
func redactedFrom(marked, plain string) bool {
	at := markerAt(marked)
	return at >= 0 && strings.HasPrefix(plain, strings.TrimRight(marked[:at], "[<*"))
}

func isBlank(p piece) bool { return p.gap == 0 && strings.TrimSpace(p.data) == "" }
