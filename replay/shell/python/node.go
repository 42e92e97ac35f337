package python

// node is a statement or an expression. The comment on each kind says what its parts are.
type node struct {
	kind                    kind
	text                    string
	value                   value
	parts                   []*node
	body, otherwise, always []*node
}

type kind uint8

const (
	kindUnsupported kind = iota // parsed only so that its parts can be surveyed; text says what it is
	kindLiteral
	kindName
	kindJoin          // the pieces of an f-string
	kindField         // value, format spec; text is the conversion
	kindTuple         // items
	kindList          // items
	kindSet           // items
	kindDict          // pairs, or starred mappings
	kindPair          // key, value
	kindComprehension // element, then for and if clauses; text is the opening bracket
	kindStar          // operand; text is * or **
	kindKeyword       // value; text is the name
	kindParameter     // default or nil; text is the name, after its stars
	kindUnary         // operand
	kindBinary        // left, right
	kindLogical       // left, right
	kindCompare       // first operand, then a unary node for each further one
	kindChoose        // condition, value, other value
	kindNamed         // target, value
	kindAttribute     // object; text is the name
	kindIndex         // object, index
	kindSlice         // start, stop, step, each possibly nil
	kindCall          // function, arguments
	kindLambda        // parameters

	kindAssign    // targets, then the value
	kindAugmented // target, value
	kindIf        // condition
	kindWhile     // condition
	kindFor       // target, iterable
	kindWith      // resource, target or nil
	kindTry       // handlers
	kindHandler   // classes or nil, target or nil
	kindDef       // parameters; text is the name
	kindImport    // target; text is the dotted name that it gets
	kindSimple    // operands; text is the keyword
)

func newNode(k kind, text string, parts ...*node) *node {
	return &node{kind: k, text: text, parts: parts}
}

// walk visits nodes and everything under them, except what lies under a node for which visit is false.
func walk(nodes []*node, visit func(*node) bool) {
	for _, n := range nodes {
		if n != nil && visit(n) {
			for _, below := range [][]*node{n.parts, n.body, n.otherwise, n.always} {
				walk(below, visit)
			}
		}
	}
}

// bindings lists the names that n itself assigns.
func (n *node) bindings() []string {
	switch n.kind {
	case kindAssign:
		return targetNames(n.parts[:len(n.parts)-1])
	case kindAugmented, kindFor, kindNamed, kindImport:
		return targetNames(n.parts[:1])
	case kindWith, kindHandler:
		return targetNames(n.parts[1:])
	case kindDef:
		return []string{n.text}
	}
	return nil
}

func targetNames(targets []*node) (names []string) {
	walk(targets, func(n *node) bool {
		if n.kind == kindName {
			names = append(names, n.text)
		}
		return n.kind == kindTuple || n.kind == kindList || n.kind == kindStar
	})
	return names
}
