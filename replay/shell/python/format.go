package python

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// toStr is str(). What the model cannot spell is unknown rather than refused, since it is mostly only printed.
func (in *interpreter) toStr(v value) value {
	switch v := v.(type) {
	case str, unknown:
		return v
	case path:
		return in.spell(string(v))
	case exception:
		if v.name != "KeyError" {
			return in.toStr(or(v.argument, str("")))
		}
	}
	return in.repr(as[value](v))
}

func (in *interpreter) repr(v value) value {
	defer in.nested()()
	switch v := v.(type) {
	case none:
		return str("None")
	case boolean:
		return map[boolean]str{true: "True", false: "False"}[v]
	case integer:
		return str(strconv.Itoa(int(v)))
	case float:
		return str(floatString(float64(v)))
	case str:
		return in.sized(str(quote(string(v))))
	case *list:
		return in.enclose("[", v.items, "]", in.repr)
	case tuple:
		if len(v) == 1 {
			return in.enclose("(", v, ",)", in.repr)
		}
		return in.enclose("(", v, ")", in.repr)
	case *dict:
		if !v.isSet {
			return in.enclose("{", v.keys, "}", func(key value) value {
				return in.concatenate([]value{in.repr(key), str(": "), in.repr(v.get(key))})
			})
		}
	}
	return unknown{}
}

func (in *interpreter) enclose(opener str, items []value, closer str, spell func(value) value) value {
	parts := []value{opener}
	for i, item := range items {
		if i > 0 {
			parts = append(parts, str(", "))
		}
		parts = append(parts, spell(item))
	}
	return in.concatenate(append(parts, closer))
}

func floatString(f float64) string {
	if size := math.Abs(f); size >= 1e16 || size != 0 && size < 1e-4 {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	s := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}

func quote(s string) string {
	mark := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		mark = '"'
	}
	out := []byte{byte(mark)}
	for _, r := range s {
		switch i := strings.IndexRune("\n\r\t", r); {
		case r == mark || r == '\\':
			out = append(out, '\\', byte(r))
		case i >= 0:
			out = append(out, '\\', "nrt"[i])
		case unicode.IsPrint(r):
			out = utf8.AppendRune(out, r)
		case r <= 0xff:
			out = fmt.Appendf(out, `\x%02x`, r)
		case r <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(append(out, byte(mark)))
}

const maxWidth = 10_000

func pad(s, fill, align string, width int) value {
	if width > maxWidth || utf8.RuneCountInString(fill) != 1 {
		refuse("this padding")
	}
	missing := max(width-utf8.RuneCountInString(s), 0)
	left := map[string]int{">": missing, "^": missing / 2}[align]
	return str(strings.Repeat(fill, left) + s + strings.Repeat(fill, missing-left))
}

func padNumber(s string, width int) value {
	sign := ""
	if s != "" && (s[0] == '-' || s[0] == '+') {
		sign, s = s[:1], s[1:]
	}
	return str(sign) + pad(s, "0", ">", width-len(sign)).(str)
}

// layout is a parsed format specification.
type layout struct {
	fill, align, verb string
	zeros             bool
	width, precision  int
}

func cutDigits(s string, fallback int) (int, string) {
	rest := strings.TrimLeft(s, "0123456789")
	if n, err := strconv.Atoi(s[:len(s)-len(rest)]); err == nil && n <= maxWidth {
		return n, rest
	}
	return fallback, s
}

// sizes parses the width and the precision, and gives what follows them.
func (l *layout) sizes(spec string) string {
	l.zeros, l.precision = strings.HasPrefix(spec, "0"), -1
	l.width, spec = cutDigits(spec, 0)
	if rest, ok := strings.CutPrefix(spec, "."); ok {
		l.precision, spec = cutDigits(rest, 0)
	}
	return spec
}

func (l layout) apply(v value) value {
	s, isString := v.(str)
	number, isNumber := toNumber(v)
	switch {
	case isString && (l.verb == "" || l.verb == "s") && !l.zeros:
		if runes := []rune(s); l.precision >= 0 && l.precision < len(runes) {
			s = str(runes[:l.precision])
		}
		return pad(string(s), l.fill, l.align, l.width)
	case isNumber && l.verb == "f":
		if l.precision < 0 {
			l.precision = 6
		}
		s = str(strconv.FormatFloat(number, 'f', l.precision, 64))
	case is[integer](v) && l.precision < 0 && among(l.verb, " d x"):
		s = str(strconv.FormatInt(int64(number), map[bool]int{true: 16, false: 10}[l.verb == "x"]))
	default:
		return unknown{}
	}
	switch {
	case l.zeros && l.align != "":
		return unknown{}
	case l.zeros:
		return padNumber(string(s), l.width)
	case l.align == "":
		l.align = ">"
	}
	return pad(string(s), l.fill, l.align, l.width)
}

func (in *interpreter) formatField(v value, conversion string, specification value) value {
	switch {
	case conversion == "a" || is[unknown](specification):
		return in.dependent()
	case conversion == "r":
		v = in.repr(v)
	case conversion == "s":
		v = in.toStr(v)
	}
	spec, l := toString(specification), layout{fill: " "}
	if spec == "" {
		return in.toStr(v)
	}
	if _, size := utf8.DecodeRuneInString(spec); len(spec) > size && among(spec[size:size+1], "< > ^") {
		l.fill, spec = spec[:size], spec[size:]
	}
	if among(spec[:1], "< > ^") {
		l.align, spec = spec[:1], spec[1:]
	}
	l.verb = l.sizes(spec)
	v = l.apply(v)
	if is[unknown](v) {
		in.mayFail()
	}
	return v
}

// format is str.format.
func (in *interpreter) format(template string, a arguments) value {
	var parts []value
	automatic := 0
	splitFields(template, func(plain string) { parts = append(parts, str(plain)) }, func(f field) {
		var v value
		if f.source == "" {
			f.source = strconv.Itoa(automatic)
			automatic++
		}
		if i, err := strconv.Atoi(f.source); err == nil && 0 <= i && i < len(a.positional) {
			v = a.positional[i]
		} else if a.named != nil {
			v = a.named.get(str(f.source))
		}
		if v == nil || strings.Contains(f.spec, "{") {
			refuse("the field {" + f.source + "}")
		}
		parts = append(parts, in.formatField(v, f.conversion, str(f.spec)))
	})
	return in.concatenate(parts)
}

// percent is the % operator on a string.
func (in *interpreter) percent(template string, operand value) value {
	var parts []value
	values := alternatives(operand)
	for {
		plain, spec, found := strings.Cut(template, "%")
		parts = append(parts, str(plain))
		if !found {
			break
		}
		template, found = strings.CutPrefix(spec, "%")
		if found {
			parts = append(parts, str("%"))
			continue
		}
		l := layout{fill: " "}
		spec, found = strings.CutPrefix(spec, "-")
		if found {
			l.align = "<"
		}
		spec = l.sizes(spec)
		if spec == "" || len(values) == 0 || !among(spec[:1], "s r d x f") {
			refuse("this use of %")
		}
		v := values[0]
		l.verb, template, values = spec[:1], spec[1:], values[1:]
		if among(l.verb, "s r") {
			v, l.verb = in.formatField(v, l.verb, str("")), "s"
			if l.align == "" {
				l.align = ">"
			}
		}
		v = l.apply(v)
		if is[unknown](v) {
			in.mayFail()
		}
		parts = append(parts, v)
	}
	if len(values) > 0 {
		refuse("too many values for %")
	}
	return in.concatenate(parts)
}
