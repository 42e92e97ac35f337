package python

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

func (in *interpreter) json(name string, a arguments) value {
	switch name {
	case "loads":
		return in.loads(a.only())
	case "load":
		return in.loads(in.readAll(as[*file](a.only())))
	case "dumps":
		e := in.newEncoder(&a)
		return e.dumps(a.only())
	case "dump":
		e := in.newEncoder(&a)
		args := a.bind("obj fp")
		return in.emit(as[value](args[1]), e.dumps(as[value](args[0])))
	}
	return nil
}

// loads refuses invalid JSON rather than raise, since Python accepts more than the standard does.
func (in *interpreter) loads(source value) value {
	if is[unknown](source) {
		return in.dependent()
	}
	decoder := jsontext.NewDecoder(strings.NewReader(sameKind(source, source)), jsontext.AllowDuplicateNames(true))
	v := in.decodeJSON(decoder)
	if _, err := decoder.ReadToken(); err != io.EOF {
		refuse("text after a JSON value")
	}
	return v
}

func (in *interpreter) decodeJSON(decoder *jsontext.Decoder) value {
	defer in.nested()()
	t := must(decoder.ReadToken())
	switch t.Kind() {
	case 'n':
		return none{}
	case 't', 'f':
		return boolean(t.Bool())
	case '"':
		return str(t.String())
	case '0':
		if strings.ContainsAny(t.String(), ".eE") {
			return float(must(strconv.ParseFloat(t.String(), 64)))
		}
		return integer(must(strconv.ParseInt(t.String(), 10, 54)))
	}
	isList, items := t.Kind() == '[', []value{}
	for decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
		if item := in.decodeJSON(decoder); isList {
			items = append(items, item)
		} else {
			items = append(items, tuple{item, in.decodeJSON(decoder)})
		}
	}
	must(decoder.ReadToken())
	if isList {
		return &list{items}
	}
	return in.update(newDict(), tuple(items))
}

type encoder struct {
	*interpreter
	out                    []byte
	indent, comma, colon   string
	pretty, ascii, ordered bool
}

func (in *interpreter) newEncoder(a *arguments) *encoder {
	e := &encoder{interpreter: in, comma: ", ", colon: ": "}
	e.ascii, e.ordered = in.truth(or(a.take("ensure_ascii"), boolean(true))), in.truth(a.take("sort_keys"))
	if indent := a.take("indent"); !absent(indent) {
		if !is[str](indent) {
			indent = in.repeat(str(" "), toInt(indent))
		}
		e.pretty, e.indent, e.comma = true, toString(indent), ","
	}
	if separators := a.take("separators"); !absent(separators) {
		e.comma, e.colon = toString(in.index(separators, integer(0))), toString(in.index(separators, integer(1)))
	}
	return e
}

func (e *encoder) dumps(v value) value {
	if is[unknown](v) {
		return e.dependent()
	}
	e.value(v, "\n")
	return str(e.out)
}

func (e *encoder) text(s string) { e.out = append(e.out, e.sized(str(s)).(str)...) }

func (e *encoder) value(v value, margin string) {
	defer e.nested()()
	switch v := v.(type) {
	case none:
		e.text("null")
	case boolean:
		e.text(strconv.FormatBool(bool(v)))
	case integer, float:
		e.text(toString(e.repr(v)))
	case str:
		e.quoted(toString(e.sized(v)))
	default:
		if items, ok := elements(v); ok {
			e.members("[]", items, margin, e.value)
		} else {
			e.object(as[*dict](v), margin)
		}
	}
}

func (e *encoder) object(d *dict, margin string) {
	keys := d.keys
	if d.isSet {
		refuse("a set in JSON")
	} else if e.ordered {
		keys = e.sorted(keys, nil, false)
	}
	e.members("{}", keys, margin, func(key value, inner string) {
		if is[integer](key) {
			e.value(e.repr(key), inner)
		} else {
			e.value(as[str](key), inner)
		}
		e.text(e.colon)
		e.value(d.get(key), inner)
	})
}

func (e *encoder) members(brackets string, items []value, margin string, write func(value, string)) {
	e.text(brackets[:1])
	for i, item := range items {
		if i > 0 {
			e.text(e.comma)
		}
		if e.pretty {
			e.text(margin + e.indent)
		}
		write(item, margin+e.indent)
	}
	if e.pretty && len(items) > 0 {
		e.text(margin)
	}
	e.text(brackets[1:])
}

func (e *encoder) quoted(s string) {
	e.out = append(e.out, '"')
	for _, r := range s {
		if i := strings.IndexRune("\"\\\n\r\t\b\f", r); i >= 0 {
			e.out = append(e.out, '\\', `"\nrtbf`[i])
		} else if r < ' ' || e.ascii && r > '~' {
			for _, unit := range utf16.AppendRune(nil, r) {
				e.out = fmt.Appendf(e.out, `\u%04x`, unit)
			}
		} else {
			e.out = utf8.AppendRune(e.out, r)
		}
	}
	e.out = append(e.out, '"')
}
