package python

import (
	"slices"
	"strings"
)

// flow is how a statement ends.
type flow uint8

const (
	onward flow = iota
	broke
	continued
	returned
)

func (in *interpreter) block(body []*node) flow {
	for _, n := range body {
		if f := in.statement(n); f != onward {
			return f
		}
	}
	return onward
}

func (in *interpreter) statement(n *node) flow {
	in.spend(1)
	switch n.kind {
	case kindAssign:
		last := len(n.parts) - 1
		v := in.eval(n.parts[last])
		for _, target := range n.parts[:last] {
			in.assign(target, v)
		}
	case kindAugmented:
		in.augment(n)
	case kindIf:
		return in.conditional(n)
	case kindWhile:
		return in.loop(n, func() bool { return in.truth(in.eval(n.parts[0])) })
	case kindFor:
		next := in.iterate(in.eval(n.parts[1]))
		return in.loop(n, func() bool { return in.step(n.parts[0], next) })
	case kindWith:
		return in.with(n)
	case kindTry:
		return in.try(n)
	case kindDef:
		in.scope.set(n.text, in.define(n))
	case kindImport:
		if !harmlessModule(n.text) && !strings.HasPrefix(n.text, "subprocess") {
			refuse("the module " + n.text)
		}
		in.assign(n.parts[0], in.member(n.text))
	case kindSimple:
		return in.simple(n)
	default:
		refuse(n.text)
	}
	return onward
}

func (in *interpreter) conditional(n *node) flow {
	condition := in.eval(n.parts[0])
	switch {
	case is[unknown](condition) && onlyFails(n.body):
		in.mayFail()
		return in.block(n.otherwise)
	case is[unknown](condition) && onlyFails(n.otherwise):
		in.mayFail()
		return in.block(n.body)
	case in.truth(condition):
		return in.block(n.body)
	}
	return in.block(n.otherwise)
}

// onlyFails reports whether a branch prints at most, and then ends the script with an error.
func onlyFails(body []*node) bool {
	for _, n := range body {
		if n.kind == kindSimple && n.text == "raise" && len(n.parts) == 1 {
			raised := n.parts[0]
			return raised.text != "SystemExit" && (calledName(raised) != "SystemExit" || failingStatus(raised))
		}
		if n.kind != kindAssign || calledName(n.parts[0]) != "print" {
			return n.kind == kindAssign && among(calledName(n.parts[0]), "exit quit") && failingStatus(n.parts[0])
		}
	}
	return false
}

func calledName(n *node) string {
	if n.kind != kindCall {
		return ""
	}
	return n.parts[0].text
}

func failingStatus(call *node) bool {
	if len(call.parts) != 2 {
		return false
	}
	status := call.parts[1]
	return status.kind == kindJoin || status.kind == kindLiteral && exitStatus(status.value) != 0
}

// step assigns the next item of a loop, if there is one.
func (in *interpreter) step(target *node, next iterator) bool {
	item := next()
	if item != nil {
		in.assign(target, item)
	}
	return item != nil
}

func (in *interpreter) loop(n *node, again func() bool) flow {
	for again() {
		switch in.block(n.body) {
		case broke:
			return onward
		case returned:
			return returned
		}
	}
	return in.block(n.otherwise)
}

// catching runs body and gives the exception that it raised, if any.
func (in *interpreter) catching(body func()) (raised *exception) {
	scope := in.scope
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case exception:
			raised, in.scope = &thrown, scope
		default:
			panic(thrown)
		}
	}()
	body()
	return nil
}

func (in *interpreter) with(n *node) (f flow) {
	resource := as[*file](in.eval(n.parts[0]))
	if n.parts[1] != nil {
		in.assign(n.parts[1], resource)
	}
	raised := in.catching(func() { f = in.block(n.body) })
	in.close(resource)
	if raised != nil {
		panic(*raised)
	}
	return f
}

func (in *interpreter) try(n *node) (f flow) {
	pending := in.catching(func() {
		in.tries++
		raised := in.catching(func() { f = in.block(n.body) })
		in.tries--
		if raised != nil {
			f = in.handle(n.parts, *raised)
		} else if f == onward {
			f = in.block(n.otherwise)
		}
	})
	if last := in.block(n.always); last != onward {
		return last
	}
	if pending != nil {
		panic(*pending)
	}
	return f
}

func (in *interpreter) handle(handlers []*node, raised exception) flow {
	for _, handler := range handlers {
		if handler.parts[0] != nil && !slices.ContainsFunc(alternatives(in.eval(handler.parts[0])), raised.isA) {
			continue
		}
		if handler.parts[1] != nil {
			in.assign(handler.parts[1], raised)
		}
		defer func(outer value) { in.handling = outer }(in.handling)
		in.handling = raised
		return in.block(handler.body)
	}
	panic(raised)
}

const (
	systemErrors = "OSError IOError FileNotFoundError FileExistsError IsADirectoryError NotADirectoryError PermissionError"
	exceptions   = systemErrors + " BaseException Exception SystemExit KeyboardInterrupt AssertionError ValueError KeyError " +
		"IndexError LookupError RuntimeError StopIteration TypeError AttributeError ImportError UnicodeDecodeError"
)

func (e exception) isA(class value) bool {
	switch name := as[native](class).name; name {
	case "BaseException", e.name:
		return true
	case "Exception":
		return e.name != "SystemExit"
	case "OSError", "IOError":
		return among(e.name, systemErrors)
	case "LookupError":
		return among(e.name, "KeyError IndexError")
	}
	return false
}

func (in *interpreter) simple(n *node) flow {
	switch n.text {
	case "break":
		return broke
	case "continue":
		return continued
	case "return":
		in.scope.result = in.operand(n, 0, none{})
		return returned
	case "raise":
		raised := in.operand(n, 0, in.handling)
		if class, ok := raised.(native); ok {
			raised = in.call(class, arguments{})
		}
		panic(as[exception](raised))
	case "assert":
		if condition := in.operand(n, 0, nil); is[unknown](condition) {
			in.mayFail()
		} else if !in.truth(condition) {
			panic(exception{"AssertionError", in.operand(n, 1, nil)})
		}
	case "del":
		for _, target := range n.parts {
			if target.kind != kindIndex {
				refuse("del of a name")
			}
			in.store(in.eval(target.parts[0]), in.eval(target.parts[1]), nil)
		}
	}
	return onward
}

func (in *interpreter) operand(n *node, i int, fallback value) value {
	if i >= len(n.parts) || n.parts[i] == nil {
		return fallback
	}
	return in.eval(n.parts[i])
}

func (in *interpreter) assign(target *node, v value) {
	switch target.kind {
	case kindName:
		in.scope.set(target.text, v)
	case kindIndex:
		in.store(in.eval(target.parts[0]), in.eval(target.parts[1]), v)
	case kindTuple, kindList:
		in.unpack(target.parts, v)
	default:
		refuse("this assignment")
	}
}

func (in *interpreter) unpack(targets []*node, v value) {
	items := in.collect(v)
	if star := slices.IndexFunc(targets, func(n *node) bool { return n.kind == kindStar }); star >= 0 && len(items) >= len(targets)-1 {
		end := star + len(items) - len(targets) + 1
		items = slices.Replace(items, star, end, value(&list{slices.Clone(items[star:end])}))
		targets = slices.Concat(targets[:star], targets[star].parts, targets[star+1:])
	}
	if len(items) != len(targets) {
		raise("ValueError")
	}
	for i, target := range targets {
		in.assign(target, items[i])
	}
}

func (in *interpreter) augment(n *node) {
	update := func(old value) value {
		operand := in.eval(n.parts[1])
		if l, ok := old.(*list); ok && n.text == "+" {
			l.items = append(l.items, in.collect(operand)...)
			return l
		}
		if !immutable(old) {
			refuse(n.text + "= on " + old.class())
		}
		return in.binary(n.text, old, operand)
	}
	if target := n.parts[0]; target.kind == kindIndex {
		container, key := in.eval(target.parts[0]), in.eval(target.parts[1])
		in.store(container, key, update(in.index(container, key)))
	} else {
		in.assign(target, update(in.eval(target)))
	}
}
