package codex

import (
	"slices"
	"strconv"

	"github.com/tdewolff/parse/v2/js"
)

// call reads a call of a tool, of a printer, or of one of the few library functions that scripts build calls with.
func (s *script) call(e *js.CallExpr) value {
	object, method := dotted(e.X)
	switch owner := global(object); {
	case owner == "tools":
		return s.callTool(method, s.arguments(e))
	case owner == "Promise" && method == "all":
		return s.arguments(e)
	case owner == "JSON" && method == "stringify":
		if result := s.arguments(e); result.kind == resultValue {
			return value{kind: encodedValue, call: result.call}
		}
	case global(e.X) == "text":
		s.printed, s.printsUnknown = append(s.printed, s.arguments(e)), s.printsUnknown || !s.certain
	case global(e.X) == "exit":
		s.certain, s.exits = false, true
	case object != nil:
		return s.callMethod(s.eval(object), method, e)
	default:
		s.eval(e.X)
		s.altersContainers = s.arguments(e).holdsOthers() || s.altersContainers
	}
	return value{}
}

// arguments reads all arguments, and gives the first.
func (s *script) arguments(e *js.CallExpr) (first value) {
	for i, argument := range e.Args.List {
		if v := s.eval(argument.Value); i == 0 && !argument.Rest {
			first = v
		}
	}
	return first
}

func (s *script) callTool(name string, args value) value {
	if !slices.Contains([]string{"exec_command", "shell_command", "write_stdin", "apply_patch"}, name) {
		return value{} // a server's tool leaves a record of its own
	}
	s.calls = append(s.calls, nestedCall{name: name, args: args, certain: s.certain, source: s.source})
	if name != "exec_command" {
		return value{}
	}
	return value{kind: resultValue, call: len(s.calls) - 1}
}

func (s *script) callMethod(list value, method string, e *js.CallExpr) value {
	if list.kind == arrayValue && len(e.Args.List) == 1 {
		if function, ok := e.Args.List[0].Value.(*js.ArrowFunc); ok && (method == "map" || method == "forEach") {
			return s.each(list, function)
		}
	}
	separator := s.arguments(e)
	if list.kind != arrayValue || method != "join" {
		return value{}
	}
	joined := value{kind: stringValue}
	for i, element := range list.elements {
		s.steps += 1 + len(joined.text)>>16
		if s.steps > maxSteps {
			break
		}
		if i > 0 {
			joined = concat(joined, separator)
		}
		joined = concat(joined, element)
	}
	return joined
}

// each reads a function's body once for every element.
func (s *script) each(list value, function *js.ArrowFunc) value {
	mapped := value{kind: arrayValue}
	for i, element := range list.elements {
		s.steps++
		if s.steps > maxSteps {
			break
		}
		parameters := value{kind: arrayValue, elements: []value{element, {kind: scalarValue, text: strconv.Itoa(i)}}}
		s.bind(&js.BindingArray{List: function.Params.List}, parameters)
		certain := s.certain
		returned := s.block(function.Body.List)
		if s.certain != certain { // it may have returned earlier, with something else
			returned = value{}
		}
		// What an async function prints after waiting comes in no set order.
		s.printsUnknown = s.printsUnknown || function.Async && slices.ContainsFunc(s.printed, value.fromCall)
		s.certain, mapped.elements = certain && !s.exits, append(mapped.elements, returned)
	}
	return mapped
}
