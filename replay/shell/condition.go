package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/replay/world"
)

// condition evaluates the inside of [[ ]].
func (sh *shell) condition(expr syntax.TestExpr) answer {
	operand := func(expr syntax.TestExpr) string {
		if word, ok := expr.(*syntax.Word); ok {
			return sh.text(word)
		}
		return hole(anything, "…")
	}
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		return sh.condition(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return sh.condition(expr.X).not()
		}
		return sh.unaryTest(expr.Op.String(), operand(expr.X))
	case *syntax.BinaryTest:
		word, _ := expr.Y.(*syntax.Word)
		switch expr.Op {
		case syntax.AndTest:
			return min(sh.condition(expr.X), sh.condition(expr.Y))
		case syntax.OrTest:
			return max(sh.condition(expr.X), sh.condition(expr.Y))
		case syntax.TsMatch, syntax.TsMatchShort:
			return sh.matches(operand(expr.X), word)
		case syntax.TsNoMatch:
			return sh.matches(operand(expr.X), word).not()
		}
		return binaryTest(operand(expr.X), expr.Op.String(), operand(expr.Y))
	}
	return sh.unaryTest("-n", operand(expr))
}

func (c *command) test() evidence.Exit {
	args := c.args
	if c.name == "[" {
		if len(args) == 0 || args[len(args)-1] != "]" {
			return failure
		}
		args = args[:len(args)-1]
	}
	return c.testArgs(args).status()
}

func (sh *shell) testArgs(args []string) answer {
	switch {
	case len(args) == 0:
		return no
	case len(args) == 1:
		return sh.unaryTest("-n", args[0])
	case len(args) == 3 && args[1] != "-a" && args[1] != "-o" && (args[0] != "!" || args[1] == "=" || args[1] == "!="):
		return binaryTest(args[0], args[1], args[2])
	case len(args) == 2 && args[0] != "!":
		return sh.unaryTest(args[0], args[1])
	case slices.Contains(args, "("):
		return unsure
	}
	if i := slices.Index(args, "-o"); i > 0 {
		return max(sh.testArgs(args[:i]), sh.testArgs(args[i+1:]))
	}
	if i := slices.Index(args, "-a"); i > 0 {
		return min(sh.testArgs(args[:i]), sh.testArgs(args[i+1:]))
	}
	if args[0] == "!" {
		return sh.testArgs(args[1:]).not()
	}
	return unsure
}

func binaryTest(x, op, y string) answer {
	switch {
	case !isKnown(x + y):
		return unsure
	case op == "=" || op == "==":
		return known(x == y)
	case op == "!=":
		return known(x != y)
	}
	a, errA := strconv.ParseInt(strings.TrimSpace(x), 10, 64)
	b, errB := strconv.ParseInt(strings.TrimSpace(y), 10, 64)
	octal := a > 7 && x[0] == '0' || b > 7 && y[0] == '0'
	if holds, ok := compare(op, a, b); ok && errA == nil && errB == nil && !octal && strings.HasPrefix(op, "-") {
		return known(holds)
	}
	return unsure
}

func (sh *shell) unaryTest(op, operand string) answer {
	switch op {
	case "-n", "-z":
		filled := known(operand != "")
		if isVague(operand) && fill(operand, nothing) == "" {
			filled = unsure
		}
		if op == "-z" {
			return filled.not()
		}
		return filled
	case "-L", "-h":
		return sh.judged(sh.is(sh.resolveLink(operand), world.Link))
	case "-e", "-r", "-w":
		return sh.judged(sh.exists(operand))
	}
	path := sh.resolve(operand)
	file := sh.is(path, world.File)
	switch {
	case operand == "":
		return no
	case op == "-f":
		return sh.judged(file)
	case op == "-d":
		return sh.judged(sh.is(path, world.Folder))
	case op == "-s" && file == yes:
		if data, exact := sh.disk.Read(path).Exact(); exact || data != "" {
			return sh.judged(known(data != ""))
		}
	case op == "-x" && file == yes && sh.disk.Stat(path).Executable:
		return sh.judged(yes)
	case (op == "-s" || op == "-x") && sh.exists(operand) == no:
		return sh.judged(no)
	}
	return unsure
}
