package codex

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// script is what can be told from the JavaScript of a code-mode call. It is read, never run.
type script struct {
	calls []nestedCall
	// printed is what it prints, in order, unless printsUnknown.
	printed       []value
	printsUnknown bool
	// unreadable says that it may make calls that are not listed.
	unreadable bool

	source  string
	bound   map[*js.Var]value
	mutated map[*js.Var]bool
	// altersContainers says that some array or object is changed in place, perhaps under another name.
	altersContainers bool
	// certain says that the code being read runs exactly once if the script completes.
	certain bool
	// exits says that the script may have ended early, and still count as completed.
	exits bool
	steps int
}

// nestedCall is one call of a tool that runs, types or patches.
type nestedCall struct {
	name    string
	args    value
	certain bool
	// source is searched for file names if the arguments are not known.
	source string
}

// maxSteps bounds the work on one script, whose loops are unrolled.
const maxSteps = 100_000

func readScript(source string) *script {
	s := &script{source: source, bound: map[*js.Var]value{}, mutated: map[*js.Var]bool{}, certain: true}
	tree, err := js.Parse(parse.NewInputString(source), js.Options{Inline: true})
	if err != nil {
		s.unreadable = true
		return s
	}
	js.Walk(visitor(s.noteMutation), tree)
	s.block(tree.List)
	if s.steps > maxSteps {
		return &script{unreadable: true}
	}
	return s
}

// visitor enters a node's children if it returns true.
type visitor func(js.INode) bool

func (v visitor) Exit(js.INode) {}
func (v visitor) Enter(n js.INode) js.IVisitor {
	if v(n) {
		return v
	}
	return nil
}

// noteMutation finds what does not keep its first value.
func (s *script) noteMutation(n js.INode) bool {
	var target js.INode
	switch n := n.(type) {
	case *js.BinaryExpr:
		if op := n.Op.String(); strings.HasSuffix(op, "=") && !slices.Contains([]string{"==", "===", "!=", "!==", "<=", ">="}, op) {
			target = n.X
			s.unreadable = s.unreadable || isPattern(n.X)
		}
	case *js.UnaryExpr:
		if slices.Contains([]js.TokenType{js.PreIncrToken, js.PreDecrToken, js.PostIncrToken, js.PostDecrToken, js.DeleteToken}, n.Op) {
			target = n.X
		}
	case *js.CallExpr:
		if _, method := dotted(n.X); slices.Contains([]string{"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "assign"}, method) {
			target = n
		}
	}
	if v, ok := target.(*js.Var); ok {
		s.mutated[declaration(v)] = true
	} else if target != nil {
		s.altersContainers = true
	}
	return true
}

// isPattern reports a destructuring target, which assigns variables out of sight.
func isPattern(e js.IExpr) bool {
	_, array := e.(*js.ArrayExpr)
	_, object := e.(*js.ObjectExpr)
	return array || object
}

func declaration(v *js.Var) *js.Var {
	for v.Link != nil {
		v = v.Link
	}
	return v
}

// dotted splits "object.name". The object is nil for any other expression.
func dotted(e js.IExpr) (object js.IExpr, name string) {
	if dot, ok := e.(*js.DotExpr); ok {
		return dot.X, dot.Y.String()
	}
	return nil, ""
}

// global is the name of a variable that the script does not declare.
func global(e js.INode) string {
	if v, ok := e.(*js.Var); ok && declaration(v).Decl == js.NoDecl {
		return string(v.Data)
	}
	return ""
}

// block reads statements, and gives the value that they return.
func (s *script) block(statements []js.IStmt) value {
	for _, statement := range statements {
		switch n := statement.(type) {
		case *js.VarDecl:
			for _, element := range n.List {
				s.bind(element.Binding, s.eval(element.Default))
			}
		case *js.ExprStmt:
			s.eval(n.Value)
		case *js.ReturnStmt:
			return s.eval(n.Value)
		case *js.ForOfStmt:
			s.forOf(n)
		default:
			s.skim(n)
		}
	}
	return value{}
}

func (s *script) bind(binding js.IBinding, v value) {
	switch b := binding.(type) {
	case *js.Var:
		if !s.mutated[declaration(b)] && (s.certain || b.Decl != js.VariableDecl) {
			s.bound[declaration(b)] = v
		}
	case *js.BindingArray:
		for i, element := range b.List {
			s.bind(element.Binding, v.member(strconv.Itoa(i)))
		}
	case *js.BindingObject:
		for _, item := range b.List {
			if member := v.member(s.key(item.Key)); member.kind != missingValue {
				s.bind(item.Value.Binding, member)
			} else {
				s.bind(item.Value.Binding, value{})
			}
		}
	}
}

func (s *script) forOf(loop *js.ForOfStmt) {
	list := s.eval(loop.Value)
	declared, ok := loop.Init.(*js.VarDecl)
	if !ok || len(declared.List) != 1 || list.kind != arrayValue {
		s.skim(loop.Body)
		return
	}
	for _, element := range list.elements {
		s.bind(declared.List[0].Binding, element)
		if s.steps <= maxSteps {
			s.block(loop.Body.List)
		}
	}
}

// skim finds the calls in code that may run any number of times. If it can jump, so may all that follows.
func (s *script) skim(node js.INode) {
	certain, inFunction := s.certain, false
	s.certain = false
	js.Walk(visitor(func(n js.INode) bool {
		switch n := n.(type) {
		case *js.CallExpr:
			s.call(n)
			return false
		case *js.ArrowFunc, *js.FuncDecl:
			if n != node {
				s.skim(n)
				return false
			}
			inFunction = true
		case *js.ReturnStmt, *js.BranchStmt:
			certain = certain && inFunction
		case *js.Var:
			s.eval(n)
		}
		return true
	}), node)
	s.certain = certain && !s.exits
}

func (s *script) eval(e js.IExpr) value {
	s.steps++
	if s.steps > maxSteps {
		return value{}
	}
	switch e := e.(type) {
	case nil:
		return value{}
	case *js.LiteralExpr:
		return literal(e)
	case *js.Var:
		name := global(e) // a tool or printer that is passed around is called out of sight
		s.unreadable, s.printsUnknown = s.unreadable || name == "tools" || name == "eval", s.printsUnknown || name == "text"
		if v := s.bound[declaration(e)]; !s.altersContainers || !v.holdsOthers() {
			return v
		}
		return value{}
	case *js.GroupExpr:
		return s.eval(e.X)
	case *js.DotExpr:
		return s.eval(e.X).member(e.Y.String())
	case *js.IndexExpr:
		return s.eval(e.X).member(s.eval(e.Y).plain())
	case *js.CallExpr:
		return s.call(e)
	case *js.ArrayExpr:
		return s.array(e)
	case *js.ObjectExpr:
		return s.object(e)
	case *js.TemplateExpr:
		return s.template(e)
	case *js.UnaryExpr:
		if e.Op == js.AwaitToken {
			return s.eval(e.X)
		}
	case *js.BinaryExpr:
		if e.Op == js.AddToken {
			return concat(s.eval(e.X), s.eval(e.Y))
		}
	}
	s.skim(e)
	return value{}
}

func (s *script) array(e *js.ArrayExpr) value {
	list := value{kind: arrayValue}
	for _, element := range e.List {
		list.elements = append(list.elements, s.eval(element.Value))
		if element.Spread {
			list.kind = unknownValue
		}
	}
	return list
}

func (s *script) object(e *js.ObjectExpr) value {
	object := value{kind: objectValue, members: map[string]value{}}
	for _, property := range e.List {
		key := s.key(property.Name)
		object.members[key] = s.eval(property.Value)
		if key == "" {
			object.kind = unknownValue
		}
	}
	return object
}

// key is a property's name, or "" if that is not known.
func (s *script) key(name *js.PropertyName) string {
	switch {
	case name == nil:
		return ""
	case name.IsComputed():
		return s.eval(name.Computed).plain()
	case name.Literal.TokenType == js.StringToken:
		return literal(&name.Literal).text
	}
	return string(name.Literal.Data)
}

func (s *script) template(e *js.TemplateExpr) value {
	spelled := cooked
	if object, name := dotted(e.Tag); global(object) == "String" && name == "raw" {
		spelled = func(source []byte) value { return value{kind: stringValue, text: string(source)} }
	} else if e.Tag != nil {
		spelled = func([]byte) value { return value{} }
	}
	joined := value{kind: stringValue}
	for _, part := range e.List {
		joined = concat(concat(joined, spelled(part.Value[1:len(part.Value)-2])), s.eval(part.Expr))
	}
	return concat(joined, spelled(e.Tail[1:len(e.Tail)-1]))
}
