package python

import (
	"maps"
	"slices"
	"strings"
)

// scope holds the variables of the module, of one call or of a comprehension.
type scope struct {
	// variables holds nil for a local that has no value yet.
	variables map[string]value
	parent    *scope
	// declared gives the scope of each name that is global or nonlocal.
	declared map[string]*scope
	result   value
}

func (s *scope) owner(name string) *scope {
	for ; s.parent != nil; s = s.parent {
		if declared := s.declared[name]; declared != nil {
			return declared
		}
		if _, ok := s.variables[name]; ok {
			break
		}
	}
	return s
}

func (s *scope) set(name string, v value) {
	if f, ok := v.(*file); ok {
		f.named = true
	}
	s.owner(name).variables[name] = v
}

func newScope(parent *scope, locals []string) *scope {
	s := &scope{variables: make(map[string]value, len(locals)), parent: parent}
	for _, name := range locals {
		s.variables[name] = nil
	}
	return s
}

type function struct {
	*node
	defaults []value
	closure  *scope
	locals   []string
	declared map[string]*scope
}

func (*function) class() string { return "function" }

func (in *interpreter) define(n *node) *function {
	f := &function{node: n, closure: in.scope, declared: map[string]*scope{}}
	for _, parameter := range n.parts {
		f.defaults = append(f.defaults, in.operand(parameter, 0, nil))
		f.locals = append(f.locals, strings.TrimLeft(parameter.text, "*"))
	}
	walk(n.body, func(inner *node) bool {
		in.spend(1)
		f.locals = append(f.locals, inner.bindings()...)
		if inner.kind == kindUnsupported && inner.text == "yield" {
			refuse("a generator function")
		}
		if inner.kind == kindSimple && among(inner.text, "global nonlocal") {
			for _, name := range targetNames(inner.parts) {
				f.declared[name] = in.globals
				if inner.text == "nonlocal" {
					f.declared[name] = in.scope.owner(name)
				}
			}
		}
		return inner.kind != kindDef && inner.kind != kindLambda && inner.kind != kindComprehension
	})
	return f
}

// arguments are those of one call.
type arguments struct {
	positional []value
	named      *dict
}

func positional(values ...value) arguments { return arguments{positional: values} }

// take removes a keyword argument and gives it, or nil.
func (a *arguments) take(name string) value {
	if a.named == nil || a.named.get(str(name)) == nil {
		return nil
	}
	v := a.named.get(str(name))
	a.named = &dict{keys: slices.DeleteFunc(slices.Clone(a.named.keys), func(key value) bool { return key == str(name) }), values: maps.Clone(a.named.values)}
	delete(a.named.values, hash(str(name)))
	return v
}

// rest gives the positional arguments, once every keyword argument has been taken.
func (a arguments) rest() []value {
	if a.named != nil && len(a.named.keys) > 0 {
		refuse("the argument " + toString(a.named.keys[0]))
	}
	return a.positional
}

// bind gives a value or nil for each of the space-separated parameters. One named "_" is positional only.
func (a arguments) bind(parameters string) []value {
	names := strings.Fields(parameters)
	if len(a.positional) > len(names) {
		refuse("too many arguments")
	}
	bound := slices.Clone(a.positional)
	for _, name := range names[len(bound):] {
		bound = append(bound, a.take(name))
	}
	a.rest()
	return bound
}

// only gives the single argument.
func (a arguments) only() value { return as[value](a.bind("_")[0]) }

func (a arguments) all() []value {
	values := slices.Clone(a.positional)
	if a.named != nil {
		for _, key := range a.named.keys {
			values = append(values, a.named.get(key))
		}
	}
	return values
}

func (in *interpreter) arguments(nodes []*node) (a arguments) {
	for _, n := range nodes {
		if n.kind != kindKeyword && (n.kind != kindStar || n.text != "**") {
			a.positional = append(a.positional, in.items([]*node{n})...)
			continue
		}
		if a.named == nil {
			a.named = newDict()
		}
		if v := in.eval(n.parts[0]); n.kind == kindKeyword {
			a.named.put(str(n.text), v)
		} else {
			in.update(a.named, v)
		}
	}
	return a
}

func (in *interpreter) call(callee value, a arguments) value {
	if f, ok := callee.(*function); ok {
		return in.enter(f, a)
	}
	f := as[native](callee)
	var result value
	if is[unknown](f.self) || slices.ContainsFunc(a.all(), is[unknown]) {
		result = in.callWithUnknown(f, a)
	}
	if result == nil && f.self != nil {
		result = in.method(f.self, f.name, a)
	} else if result == nil {
		result = in.library(f.name, a)
	}
	if result == nil {
		refuse(f.name + "()")
	}
	return in.sized(result)
}

func (in *interpreter) enter(f *function, a arguments) value {
	defer in.nested()()
	in.spend(len(f.locals))
	local := newScope(f.closure, f.locals)
	local.declared = f.declared
	for i, parameter := range f.parts {
		var v value
		switch {
		case strings.HasPrefix(parameter.text, "**"):
			refuse("** parameters")
		case strings.HasPrefix(parameter.text, "*"):
			v, a.positional = tuple(a.positional), nil
		case len(a.positional) > 0:
			v, a.positional = a.positional[0], a.positional[1:]
		default:
			v = as[value](or(a.take(parameter.text), f.defaults[i]))
		}
		local.set(f.locals[i], v)
	}
	a.bind("")
	in.within(local, func() { in.block(f.body) })
	return or(local.result, none{})
}

func (in *interpreter) within(s *scope, body func()) {
	defer func(outer *scope) { in.scope = outer }(in.scope)
	in.scope = s
	body()
}
