package ingest

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/recover/evidence"
)

// span is a range of a pack.
type span struct{ from, to int }

func (s span) of(pack []byte) []byte { return pack[s.from:s.to] }

// trim leaves out blanks, carriage returns and a byte order mark.
func (s span) trim(pack []byte) span {
	s.to = s.from + len(bytes.TrimRight(s.of(pack), " \t\r\n"))
	if s.from < s.to && pack[s.from] != '{' {
		s.from = s.to - len(bytes.TrimLeft(s.of(pack), "\ufeff \t\r\n"))
	}
	return s
}

// pieces divides a line that is not one record into whole objects (true) and what lies between them (false).
// NUL bytes belong to neither.
func pieces(pack []byte, line span) iter.Seq2[span, bool] {
	return func(yield func(span, bool) bool) {
		for line.from < line.to {
			stretch := line
			if at := bytes.IndexByte(line.of(pack), 0); at >= 0 {
				stretch.to = line.from + at
			}
			if !splitStretch(pack, stretch.trim(pack), yield) {
				return
			}
			for line.from = stretch.to; line.from < line.to && pack[line.from] == 0; {
				line.from++
			}
		}
	}
}

func splitStretch(pack []byte, rest span, yield func(span, bool) bool) bool {
	for rest.from < rest.to {
		object := span{rest.from, rest.from + objectLength(rest.of(pack))}
		after := span{object.to, rest.to}.trim(pack)
		if object.to == object.from || after.from < after.to && pack[after.from] != '{' {
			break
		}
		rest = after
		if !yield(object, true) {
			return false
		}
	}
	if rest.from == rest.to {
		return true
	}
	// A writer that died in mid-line, and then went on, leaves a whole record after the torn one.
	last := span{rest.from + lastObjectStart(rest.of(pack)), rest.to}
	torn := span{rest.from, last.from}.trim(pack)
	if torn.from == torn.to || objectLength(last.of(pack)) != last.to-last.from || last.from == last.to ||
		bytes.ContainsAny(pack[torn.to-1:torn.to], ":,[") { // it may be a part of the torn record
		return yield(rest, false)
	}
	return yield(torn, false) && yield(last, true)
}

// objectLength is the length of the valid object at the start of data, or 0.
func objectLength(data []byte) int {
	if len(data) == 0 || data[0] != '{' {
		return 0
	}
	value, _ := firstValue(data)
	return len(value)
}

func firstValue(data []byte) (jsontext.Value, error) { return newDecoder(data).ReadValue() }

func newDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// harmless also asks about an object at the end: after a tear at a colon or a bracket, the next record passes for a value.
func harmless(triager evidence.Triager, damaged []byte) bool {
	last := damaged[lastObjectStart(damaged):]
	return !hidesAnother(damaged) && triager.Harmless(damaged) && (len(last) == 0 || triager.Harmless(last))
}

// hidesAnother reports whether an object opens where a damaged record stops making sense, or later.
// Its own start then says nothing of the rest.
func hidesAnother(damaged []byte) bool {
	value, err := firstValue(damaged)
	sound := len(value)
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return false
		}
		sound = int(fault.ByteOffset)
	}
	const opening = `{"` // which, inside a torn string, passes for its end
	return bytes.Contains(damaged[max(min(sound, len(damaged))-len(opening), 0):], []byte(opening))
}

// lastObjectStart finds the brace that the last byte closes, or gives len(data).
func lastObjectStart(data []byte) int {
	depth, quoted := 0, false
	for i := len(data) - 1; i >= 0 && data[len(data)-1] == '}'; i-- {
		switch c := data[i]; {
		case c == '"':
			if backslashes := i - len(bytes.TrimRight(data[:i], `\`)); backslashes%2 == 0 {
				quoted = !quoted
			}
		case quoted:
		case c == '}':
			depth++
		case c == '{':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return len(data)
}
