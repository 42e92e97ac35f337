package ingest

import (
	"bytes"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
)

// indexDocument keeps, of a document that is cut short or broken, the messages before the fault.
// An agent writes such a file anew on each turn, so a crash can cut it anywhere.
func (x *indexer) indexDocument(whole span) {
	document := span{whole.from, whole.from + len(bytes.TrimRight(whole.of(x.content), "\x00"))}.trim(x.content)
	if x.indexRecord(document, "") == nil {
		return
	}
	length, cut := wholeElements(document.of(x.content))
	if length == 0 || x.indexRecord(span{document.from, document.from + length}, "]}") != nil {
		x.indexLine(whole, false)
		return
	}
	var flags ledger.Flags
	if cut {
		flags = ledger.Torn
	}
	x.problem(evidence.Malformed, "the document is cut short or broken")
	x.damage(span{document.from + length, document.to}, flags)
}

// wholeElements measures a broken object up to the last whole element of one of its arrays, and says whether it merely stops.
func wholeElements(document []byte) (length int, cut bool) {
	decoder := newDecoder(document)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return length, stopsShort(err)
		} else if decoder.StackDepth() == 0 {
			return 0, false
		}
		if kind, _ := decoder.StackIndex(decoder.StackDepth()); decoder.StackDepth() == 2 && kind == '[' && token.Kind() == '}' {
			length = int(decoder.InputOffset())
		}
	}
}
