package python

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const builtins = "open print len str repr int bool list tuple set dict range enumerate zip map filter reversed sorted " +
	"min max sum any all next iter isinstance abs ord chr format exit quit bytes float"

// member gives a constant of a module, or else the dotted name itself.
func (in *interpreter) member(name string) value {
	switch name {
	case "sys.argv":
		return in.argv
	case "sys.stdin":
		return in.stdin
	case "os.sep", "os.path.sep":
		return in.spell("/")
	case "io.open":
		return native{name: "open"}
	}
	if flag, ok := strings.CutPrefix(name, "re."); ok && regexFlag(flag) != 0 {
		return integer(regexFlag(flag))
	}
	return native{name: name}
}

// library calls a function by its dotted name. Like each function that it passes the call to, it gives nil for a name that it does not know.
func (in *interpreter) library(name string, a arguments) value {
	module, function, _ := strings.Cut(name, ".")
	switch {
	case among(name, exceptions):
		return exception{name, a.bind("_")[0]}
	case among(name, "exit quit sys.exit"):
		panic(exception{"SystemExit", a.bind("_")[0]})
	case among(name, "sys.stdout.write sys.stderr.write"):
		in.emit(native{name: strings.TrimSuffix(name, ".write")}, a.only())
		return unknown{}
	case among(name, "sys.stdout.flush sys.stderr.flush time.sleep"):
		return none{}
	case name == "pathlib.Path":
		return in.newPath(a.rest()...)
	case name == "pathlib.Path.cwd":
		return path(in.locate(str("."), true))
	case name == "pathlib.Path.home":
		return in.newPath(as[str](in.environment(str("HOME"))))
	case name == "collections.OrderedDict":
		return in.construct("dict", a)
	case strings.HasPrefix(name, "os.path."):
		return in.osPath(strings.TrimPrefix(name, "os.path."), a)
	case among(module, "os shutil glob"):
		return in.system(name, a)
	case module == "re":
		return in.regexFunction(function, a)
	case module == "json":
		return in.json(function, a)
	case module == "textwrap":
		return in.textwrap(function, a)
	case module == "str" && function != "" && len(a.positional) > 0:
		return in.stringMethod(as[str](a.positional[0]), function, arguments{a.positional[1:], a.named})
	case among(name, "str repr int bool list tuple set dict"):
		return in.construct(name, a)
	case among(name, "range enumerate zip map filter reversed iter next"):
		return in.iteration(name, a)
	case among(name, "sorted min max sum any all"):
		return in.reduce(name, a)
	}
	return in.builtin(name, a)
}

func (in *interpreter) method(self value, name string, a arguments) value {
	switch self := self.(type) {
	case str, bytes:
		return in.stringMethod(in.sized(self), name, a)
	case *list:
		return in.listMethod(self, name, a)
	case tuple:
		return in.search(self, name, a)
	case *dict:
		return in.dictMethod(self, name, a)
	case path:
		return in.pathMethod(self, name, a)
	case *file:
		return in.fileMethod(self, name, a)
	case *regex:
		return in.regexMethod(self, name, a)
	case *match:
		return in.matchMethod(self, name, a)
	}
	return nil
}

func (in *interpreter) builtin(name string, a arguments) value {
	switch name {
	case "open":
		args := a.bind("file mode buffering encoding errors newline")
		return in.open(args[0], args[1], args[3], args[5])
	case "print":
		return in.print(a)
	case "len":
		return integer(in.length(a.only()))
	case "abs":
		return integer(max(toInt(a.only()), -toInt(a.only())))
	case "ord":
		if r := []rune(toString(a.only())); len(r) == 1 {
			return integer(r[0])
		}
	case "chr":
		if code := toInt(a.only()); code <= utf8.MaxRune && code >= 0 && utf8.ValidRune(rune(code)) {
			return str(rune(code))
		}
	case "format":
		args := a.bind("_ _")
		return in.formatField(as[value](args[0]), "", or(args[1], str("")))
	case "isinstance":
		args := a.bind("_ _")
		if v := as[value](args[0]); !is[unknown](v) && !is[exception](v) && !is[native](v) {
			return boolean(slices.ContainsFunc(alternatives(args[1]), func(class value) bool {
				name := as[native](class).name
				if !among(name, "str bytes int float bool list tuple set dict pathlib.Path") {
					refuse("the class " + name)
				}
				return name == v.class() || name == "int" && is[boolean](v)
			}))
		}
	}
	return nil
}

func (in *interpreter) print(a arguments) value {
	a.take("flush")
	separator, end, to := or(a.take("sep"), str(" ")), or(a.take("end"), str("\n")), a.take("file")
	for i, v := range a.rest() {
		if i > 0 {
			in.emit(to, separator)
		}
		in.emit(to, in.toStr(v))
	}
	return in.emit(to, end)
}

func (in *interpreter) construct(class string, a arguments) value {
	if class == "dict" {
		return in.fill(newDict(), a)
	}
	v := a.bind("_")[0]
	switch class {
	case "str":
		return in.toStr(or(v, str("")))
	case "repr":
		return in.repr(as[value](v))
	case "bool":
		return boolean(in.truth(v))
	case "list":
		return &list{in.collect(or(v, tuple{}))}
	case "tuple":
		return tuple(in.collect(or(v, tuple{})))
	case "set":
		return newSet(in.collect(or(v, tuple{})))
	}
	if n, ok := toNumber(v); ok && max(n, -n) < maxInteger {
		return integer(n)
	}
	n, err := strconv.ParseInt(strings.TrimSpace(toString(v)), 10, 54)
	if err != nil && strings.ContainsFunc(toString(v), isNumeric) {
		return nil
	} else if err != nil {
		raise("ValueError")
	}
	return integer(n)
}

func (in *interpreter) iteration(name string, a arguments) value {
	switch name {
	case "range":
		return in.rangeOf(a.bind("_ _ _"))
	case "enumerate":
		args := a.bind("iterable start")
		count := toInt(or(args[1], integer(0))) - 1
		return in.zip(args[:1], func(row tuple) value { count++; return tuple{integer(count), row[0]} })
	case "zip":
		return in.zip(a.rest(), func(row tuple) value { return row })
	case "map", "filter":
		args := a.bind("_ _")
		return in.zip(args[1:], func(row tuple) value {
			result := row[0]
			if !absent(args[0]) {
				result = in.call(args[0], positional(row...))
			}
			if name == "map" {
				return result
			} else if in.truth(result) {
				return row[0]
			}
			return nil
		})
	case "reversed":
		return in.reversed(a.only())
	case "iter":
		return in.iterate(a.only())
	}
	args := a.bind("_ _")
	if !is[*file](args[0]) {
		as[iterator](args[0])
	}
	item := or(in.iterate(args[0])(), args[1])
	if item == nil {
		raise("StopIteration")
	}
	return item
}

func (in *interpreter) reversed(v value) iterator {
	l, ok := v.(*list)
	if !ok {
		in.length(v)
		l = &list{in.collect(v)}
	}
	i := len(l.items)
	return func() value {
		i--
		if i < 0 || i >= len(l.items) {
			i = 0
			return nil
		}
		return l.items[i]
	}
}

func (in *interpreter) rangeOf(args []value) value {
	if args[1] == nil {
		args[0], args[1] = integer(0), args[0]
	}
	var items []value
	stop, step := toInt(args[1]), toInt(or(args[2], integer(1)))
	if step == 0 {
		raise("ValueError")
	}
	for i := toInt(args[0]); step > 0 && i < stop || step < 0 && i > stop; i += step {
		in.spend(1)
		items = append(items, integer(i))
	}
	return view{func() []value { return items }}
}

// zip yields what shape makes of each row, and skips the rows for which that is nil.
func (in *interpreter) zip(iterables []value, shape func(row tuple) value) iterator {
	var columns []iterator
	for _, v := range iterables {
		columns = append(columns, in.iterate(v))
	}
	return func() (item value) {
		for item == nil && len(columns) > 0 {
			row := make(tuple, len(columns))
			for i, next := range columns {
				row[i] = next()
				if row[i] == nil {
					return nil
				}
			}
			item = shape(row)
		}
		return item
	}
}

func (in *interpreter) reduce(name string, a arguments) value {
	switch name {
	case "any", "all":
		next := in.iterate(a.only())
		for item := next(); item != nil; item = next() {
			if in.truth(item) == (name == "any") {
				return boolean(name == "any")
			}
		}
		return boolean(name == "all")
	case "sum":
		var total value = integer(0)
		for _, item := range in.collect(a.only()) {
			total = arithmetic("+", toInt(total), toInt(item))
		}
		return total
	case "sorted":
		key, reverse := a.take("key"), in.truth(a.take("reverse"))
		return &list{in.sorted(in.collect(a.only()), key, reverse)}
	}
	key, fallback, items := a.take("key"), a.take("default"), a.rest()
	if len(items) == 1 {
		items = in.collect(items[0])
	}
	if len(items) > 0 {
		return in.sorted(items, key, name == "max")[0]
	} else if fallback == nil {
		raise("ValueError")
	}
	return fallback
}

func (in *interpreter) sorted(items []value, key value, reverse bool) []value {
	pairs := make([][2]value, len(items))
	for i, item := range items {
		pairs[i] = [2]value{item, item}
		if !absent(key) {
			pairs[i][0] = in.call(key, positional(item))
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]value) int {
		if reverse {
			a, b = b, a
		}
		return in.order(a[0], b[0])
	})
	result := make([]value, len(items))
	for i, pair := range pairs {
		result[i] = pair[1]
	}
	return result
}
