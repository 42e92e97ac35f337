package replay

import (
	"slices"
	"strings"

	"example.com/recover/replay/text"
)

// contentIndex finds files by what they hold.
type contentIndex struct {
	// bySize lists every project file that ever had content of a size.
	bySize map[int][]*node
	// withCRLF is the project files that were ever seen with a CRLF.
	withCRLF map[*node]bool
}

func (e *engine) indexContent(n *node, data string) {
	if !n.inProject() || data == "" {
		return
	}
	if e.bySize == nil {
		e.bySize, e.withCRLF = map[int][]*node{}, map[*node]bool{}
	}
	if same := e.bySize[len(data)]; len(same) == 0 || same[len(same)-1] != n {
		e.bySize[len(data)] = append(same, n)
	}
	if len(e.withCRLF) < crlfSample && strings.Contains(data, "\r\n") {
		e.withCRLF[n] = true
	}
	for _, l := range e.open[n] {
		l.restored = l.restored || l.version.text.Known() == data
	}
}

// heldAt reports whether some project file has this content at a position.
func (e *engine) heldAt(at position, data string) bool {
	return slices.ContainsFunc(e.bySize[len(data)], func(n *node) bool {
		v := n.versionAt(at)
		return v != nil && v.text.Known() == data
	})
}

// doubtCopies covers the copies made of a file since it was last seen, now that it has turned out to be different.
func (e *engine) doubtCopies(n *node, old *version) {
	data := old.text.Known()
	for _, other := range e.bySize[len(data)] {
		if v := other.file(); other != n && v != nil && v.operation == OpWrite && v.source == fromWork &&
			v.origin.Step > old.lastEvidence() && v.lastEvidence() == v.origin.Step && v.text.Known() == data {
			e.setText(other, v, v.text.Doubted(text.UnseenChange))
		}
	}
}

// lastEvidence is the step of the last event that gave or showed v's content.
func (v *version) lastEvidence() int {
	if n := len(v.cites); n > 0 {
		return v.cites[n-1].Step
	}
	return v.origin.Step
}

// crlfSample is how many files with CRLF can make a sampling tool choose it for new ones.
const crlfSample = 4

func (e *engine) mayDefaultToCRLF() bool { return e.root.Windows() || len(e.withCRLF) >= crlfSample }
