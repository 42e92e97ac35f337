package hook

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// document is a JSON settings file that is edited in place, so that the bytes around an edit stay as they are.
type document struct {
	data []byte
	// plain is data with its comments and byte order mark turned into spaces.
	plain []byte
	top   *node
}

// node is a value and where it stands. A member of an object starts at its name.
type node struct {
	kind       jsontext.Kind
	name, text string
	start, end int
	children   []*node
}

func parseDocument(data []byte) (*document, error) {
	d := &document{data: data, plain: withoutComments(data)}
	decoder := jsontext.NewDecoder(bytes.NewReader(d.plain))
	var err error
	if d.top, err = d.parse(decoder, false); err != nil {
		return nil, err
	}
	if _, err := decoder.ReadToken(); err != io.EOF || d.top.kind != '{' {
		return nil, errors.New("it is not one JSON object")
	}
	return d, nil
}

func withoutComments(data []byte) []byte {
	plain := bytes.Clone(data)
	blank := func(from, length int) int { return copy(plain[from:], strings.Repeat(" ", length)) }
	if bytes.HasPrefix(plain, []byte("\ufeff")) {
		blank(0, len("\ufeff"))
	}
	for i, quoted := 0, false; i < len(plain); i++ {
		switch rest := plain[i:]; {
		case quoted && rest[0] == '\\':
			i++
		case rest[0] == '"':
			quoted = !quoted
		case quoted:
		case bytes.HasPrefix(rest, []byte("//")):
			comment, _, _ := bytes.Cut(rest, []byte("\n"))
			blank(i, len(comment))
		case bytes.HasPrefix(rest, []byte("/*")):
			comment, _, _ := bytes.Cut(rest[2:], []byte("*/"))
			blank(i, len(comment)+4)
		}
	}
	return plain
}

func (d *document) parse(decoder *jsontext.Decoder, named bool) (*node, error) {
	rest := d.plain[decoder.InputOffset():]
	n := &node{start: len(d.plain) - len(bytes.TrimLeft(rest, ", \t\r\n"))}
	token, err := decoder.ReadToken()
	if named && err == nil {
		n.name = token.String()
		token, err = decoder.ReadToken()
	}
	if err != nil {
		return nil, err
	}
	n.kind, n.text = token.Kind(), token.String()
	if n.kind == '{' || n.kind == '[' {
		for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
			child, err := d.parse(decoder, n.kind == '{')
			if err != nil {
				return nil, err
			}
			n.children = append(n.children, child)
		}
		_, err = decoder.ReadToken()
	}
	n.end = int(decoder.InputOffset())
	return n, err
}

// at follows the names of members. Where there is none, it gives a node of no kind.
func (n *node) at(names ...string) *node {
	for _, name := range names {
		i := slices.IndexFunc(n.children, func(child *node) bool { return child.name == name })
		if i < 0 {
			return &node{}
		}
		n = n.children[i]
	}
	return n
}

// indentAt is the white space that starts the line of an offset.
func (d *document) indentAt(offset int) string {
	line := d.data[bytes.LastIndexByte(d.data[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// add gives the document with one more child at the end of parent, in the file's own indentation and line endings.
func (d *document) add(parent *node, name string, value jsontext.Value) ([]byte, error) {
	step, outer := "  ", d.indentAt(parent.start)
	if len(d.top.children) > 0 {
		step = cmp.Or(d.indentAt(d.top.children[0].start), step)
	}
	if err := value.Indent(jsontext.WithIndentPrefix(outer+step), jsontext.WithIndent(step)); err != nil {
		return nil, err
	}
	if name != "" {
		name = `"` + name + `": `
	}
	child, at := "\n"+outer+step+name+string(value), parent.end-1
	if last := len(parent.children) - 1; last >= 0 {
		child, at = ","+child, parent.children[last].end
	} else {
		child += "\n" + outer
	}
	if bytes.Contains(d.data, []byte("\r\n")) {
		child = strings.ReplaceAll(child, "\n", "\r\n")
	}
	return slices.Concat(d.data[:at], []byte(child), d.data[at:]), nil
}

// remove gives the document without a child of parent, one comma and the white space before it. Comments around it stay.
func (d *document) remove(parent, child *node) []byte {
	before, after := d.data[:child.start], d.data[child.end:]
	// The line break that ends a comment must stay.
	if trimmed := bytes.TrimRight(before, " \t\r\n"); d.plain[len(trimmed)-1] != ' ' {
		before = trimmed
	}
	switch {
	case len(parent.children) == 1:
		return slices.Concat(before, bytes.TrimLeft(after, " \t\r\n"))
	case child == parent.children[0]:
		comma := bytes.IndexByte(d.plain[child.end:], ',')
		return slices.Concat(before, after[:comma], after[comma+1:])
	}
	comma := bytes.LastIndexByte(d.plain[:child.start], ',')
	return slices.Concat(before[:comma], before[comma+1:], after)
}
