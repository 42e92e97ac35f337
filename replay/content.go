package replay

import (
	"slices"
	"strings"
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

// crlfSample is how many files with CRLF can make a sampling tool choose it for new ones.
const crlfSample = 4

func (e *engine) mayDefaultToCRLF() bool { return e.root.Windows() || len(e.withCRLF) >= crlfSample }
