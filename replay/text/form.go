package text

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

// inForm gives a lossy view the line endings and byte order mark of t, where t proves them.
func (t Text) inForm(view evidence.View) evidence.View {
	data, whole := t.Whole()
	known := view.Hidden & evidence.Form &^ t.Hidden()
	if !whole || known == 0 {
		return view
	}
	if !utf8.ValidString(data) {
		known &^= evidence.Encoding
	}
	if known.Has(evidence.LineEndings) {
		switch crlf := strings.Count(data, "\r\n"); {
		case crlf > 0 && crlf == strings.Count(data, "\n"):
			view.Text = plaintext.ToCRLF(view.Text)
		case crlf > 0 || !strings.Contains(data, "\n"):
			known &^= evidence.LineEndings
		}
	}
	if known.Has(evidence.BOM) && view.First == 1 && strings.HasPrefix(data, plaintext.BOM) && !strings.HasPrefix(view.Text, plaintext.BOM) {
		view.Text = plaintext.BOM + view.Text
	}
	view.Hidden &^= known
	return view
}

// endsLinesWithLF reports whether t proves that the file's line ending is a plain LF.
func (t Text) endsLinesWithLF() bool {
	data, whole := t.Whole()
	return whole && !t.Hidden().Has(evidence.LineEndings) && strings.Contains(data, "\n") && !strings.Contains(data, "\r")
}

// proving takes traits off every line.
func (t Text) proving(traits evidence.Hidden) Text {
	pieces := t.pieces()
	for i := range pieces {
		pieces[i].hidden &^= traits
	}
	return t.rebuilt(pieces, t.end)
}

// fromUTF16 decodes t if it starts with a UTF-16 byte order mark.
func (t Text) fromUTF16() (Text, bool) {
	if !strings.HasPrefix(t.data, "\xff\xfe") && !strings.HasPrefix(t.data, "\xfe\xff") {
		return t, false
	}
	decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().String(t.data)
	return t.Derived(plaintext.BOM + decoded).Hiding(evidence.Form), err == nil
}

// Spellings lists the byte strings that whole text may stand for, the assumed one first.
// A digest or a size can then pick among them.
func (t Text) Spellings() []string {
	data, whole := t.Whole()
	if !whole {
		return nil
	}
	hidden, spellings := t.Hidden(), []string{data}
	vary := func(trait evidence.Hidden, other func(string) string) {
		if hidden.Has(trait) {
			for _, spelling := range spellings {
				spellings = append(spellings, other(spelling))
			}
		}
	}
	vary(evidence.FinalNewline, func(s string) string { return toggle(s, "\n", strings.CutSuffix, s+"\n") })
	vary(evidence.LineEndings, plaintext.ToCRLF)
	vary(evidence.BOM, func(s string) string { return toggle(s, plaintext.BOM, strings.CutPrefix, plaintext.BOM+s) })
	return spellings
}

func toggle(s, affix string, cut func(s, affix string) (string, bool), with string) string {
	if rest, had := cut(s, affix); had {
		return rest
	}
	return with
}
