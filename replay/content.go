package replay

import (
	"hash/maphash"
	"slices"
	"strings"

	"example.com/recover/replay/text"
)

// contentIndex finds files by what they hold.
type contentIndex struct {
	// byHash lists every project file that ever had content with a hash. The seed bears on no result.
	byHash map[uint64][]*node
	seed   maphash.Seed
	// withCRLF is the project files that were ever seen with a CRLF.
	withCRLF map[*node]bool
}

func (e *engine) indexContent(n *node, data string) {
	if !n.inProject() || data == "" {
		return
	}
	if e.byHash == nil {
		e.byHash, e.seed, e.withCRLF = map[uint64][]*node{}, maphash.MakeSeed(), map[*node]bool{}
	}
	hash := maphash.String(e.seed, data)
	if same := e.byHash[hash]; len(same) == 0 || same[len(same)-1] != n {
		e.byHash[hash] = append(same, n)
	}
	if len(e.withCRLF) < crlfSample && strings.Contains(data, "\r\n") {
		e.withCRLF[n] = true
	}
	for _, l := range e.open[n] {
		l.restored = l.restored || l.version.text.Known() == data
	}
}

// onceHolding lists the project files that may ever have had this content.
func (e *engine) onceHolding(data string) []*node {
	if e.byHash == nil {
		return nil
	}
	return e.byHash[maphash.String(e.seed, data)]
}

// heldAt reports whether some project file has this content at a position.
func (e *engine) heldAt(at position, data string) bool {
	return slices.ContainsFunc(e.onceHolding(data), func(n *node) bool {
		v := n.versionAt(at)
		return v != nil && v.text.Known() == data
	})
}

// doubtCopies covers the copies made of a file since it was last seen, now that it has turned out to be different.
func (e *engine) doubtCopies(n *node, old *version) {
	data := old.text.Known()
	for _, other := range e.onceHolding(data) {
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
