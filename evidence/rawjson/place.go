package rawjson

// maxDepth bounds nesting, and with it the stack.
const maxDepth = 10000

// peek passes whitespace and gives the next byte, or 0 at the end and after an error.
func (w *Walker) peek() byte {
	for ; w.at < len(w.data) && !w.failed; w.at++ {
		if c := w.data[w.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (w *Walker) take(c byte) bool {
	if w.peek() != c {
		return false
	}
	w.at++
	return true
}

// enter opens an object or array, and reports whether it holds anything. It skips any other value.
func (w *Walker) enter(opening, closing byte) bool {
	if !w.take(opening) {
		w.Raw()
		return false
	}
	if w.failed = w.depth >= maxDepth; w.failed || w.take(closing) {
		return false
	}
	w.depth++
	return true
}

// next passes the comma before another member or element, or else the closing bracket.
func (w *Walker) next(closing byte) bool {
	if w.take(',') {
		w.peek()
		return true
	}
	w.depth--
	w.failed = !w.take(closing)
	return false
}

func (w *Walker) colon() {
	w.failed = !w.take(':')
	w.peek()
}
