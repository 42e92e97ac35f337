// Package format gives the text that echo, printf and $'…' make of their arguments, or refuses to.
package format

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Escapes is a dialect of backslash escapes. They differ in octal codes, quotes and \c.
type Escapes uint8

const (
	Echo     Escapes = iota // echo -e
	Argument                // an argument of printf's %b
	Template                // printf's format
	ANSIC                   // $'…'
)

// Unescape expands backslash escapes. Stop says that \c ended all output.
func Unescape(text string, dialect Escapes) (result string, stop, ok bool) {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			return out.String(), false, true
		}
		if strings.HasPrefix(after, "c") && dialect != Template {
			return out.String(), true, dialect != ANSIC
		}
		expanded, size, ok := escape(after, dialect)
		if !ok {
			return "", false, false
		}
		out.WriteString(expanded)
		text = after[size:]
	}
}

// escape reads what follows one backslash.
func escape(text string, dialect Escapes) (expanded string, size int, ok bool) {
	if text == "" {
		return `\`, 0, true
	}
	if i := strings.IndexByte(`abeEfnrtv\`, text[0]); i >= 0 {
		return "\a\b\x1b\x1b\f\n\r\t\v\\"[i : i+1], 1, true
	}
	switch c := text[0]; {
	case strings.IndexByte(`"'?`, c) >= 0 && dialect >= Template:
		return text[:1], 1, true
	case c == '0' && dialect < Template:
		code, size := digits(text[1:], 8, 3)
		return string([]byte{byte(code)}), size + 1, true
	case '0' <= c && c <= '7' && dialect != Echo:
		code, size := digits(text, 8, 3)
		return string([]byte{byte(code)}), size, true
	case c == 'x':
		code, size := digits(text[1:], 16, 2)
		return string([]byte{byte(code)}), size + 1, size > 0
	case c == 'u' || c == 'U':
		return "", 0, false // the result depends on the locale and the version of the shell
	}
	return `\`, 0, true
}

func digits(text string, base, most int) (code, size int) {
	for ; size < most && size < len(text); size++ {
		digit, err := strconv.ParseInt(text[size:size+1], base, 0)
		if err != nil {
			break
		}
		code = code*base + int(digit)
	}
	return code, size
}

// maxWidth bounds padding, and maxOutput all that one call prints.
const (
	maxWidth  = 1 << 16
	maxOutput = 16 << 20
)

// Printf formats as the shell's printf does. Opaque picks the arguments that may only be copied as they are.
func Printf(template string, args []string, opaque func(string) bool) (string, bool) {
	p := printer{args: args, opaque: opaque}
	for {
		left := len(p.args)
		if !p.once(template) || p.out.Len() > maxOutput {
			return "", false
		}
		if p.stopped || len(p.args) == 0 || len(p.args) == left {
			return p.out.String(), true
		}
	}
}

type printer struct {
	out     strings.Builder
	args    []string
	opaque  func(string) bool
	stopped bool
}

func (p *printer) once(template string) bool {
	for template != "" && !p.stopped {
		size, ok := 1, true
		switch template[0] {
		case '\\':
			var expanded string
			expanded, size, ok = escape(template[1:], Template)
			p.out.WriteString(expanded)
			size++
		case '%':
			size = len(template) - len(strings.TrimLeft(template[1:], "-+ #0123456789.")) + 1
			ok = size <= len(template) && p.convert(template[1:size-1], template[size-1])
		default:
			p.out.WriteByte(template[0])
		}
		if !ok {
			return false
		}
		template = template[size:]
	}
	return true
}

func (p *printer) convert(spec string, verb byte) bool {
	if verb == '%' {
		p.out.WriteByte('%')
		return spec == ""
	}
	arg := ""
	if len(p.args) > 0 {
		arg, p.args = p.args[0], p.args[1:]
	}
	if p.opaque(arg) {
		p.out.WriteString(arg)
		return verb == 's' && spec == ""
	}
	width, precision, precise := strings.Cut(strings.TrimLeft(spec, "-+ #0"), ".")
	for _, number := range []string{width, precision} {
		if n, err := strconv.ParseUint("0"+number, 10, 32); err != nil || n > maxWidth {
			return false
		}
	}
	switch verb {
	case 'b', 's', 'c':
		ok := verb != 'c' || arg != "" && arg[0] < utf8.RuneSelf && !precise
		if verb == 'b' {
			arg, p.stopped, ok = Unescape(arg, Argument)
		} else if verb == 'c' && ok {
			arg = arg[:1]
		}
		fmt.Fprintf(&p.out, "%"+spec+"s", arg)
		return ok && (spec == "" || utf8.RuneCountInString(arg) == len(arg) && !strings.ContainsAny(spec[:1], "0+ #") && !strings.HasPrefix(spec, "-0"))
	case 'd', 'i', 'x', 'X', 'o', 'u':
		n, err := strconv.ParseInt(arg, 0, 64)
		signed := verb == 'd' || verb == 'i'
		if verb == 'i' || verb == 'u' {
			verb = 'd'
		}
		fmt.Fprintf(&p.out, "%"+spec+string(verb), n)
		plain := !strings.ContainsAny(arg, "_oObB") && !strings.Contains(spec, "#") && !precise
		return (err == nil || arg == "") && plain && (n >= 0 && !strings.ContainsAny(spec, "+ ") || signed)
	case 'f':
		n, err := strconv.ParseFloat(arg, 64)
		fmt.Fprintf(&p.out, "%"+spec+"f", n)
		// bash rounds a long double, which only agrees where no digit is dropped.
		_, decimals, _ := strings.Cut(arg, ".")
		kept, _ := strconv.Atoi(precision)
		return err == nil && strings.Trim(arg, "-.0123456789") == "" && precise && len(decimals) <= kept && len(arg)+kept < 15
	}
	return false
}
