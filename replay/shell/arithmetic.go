package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// holds reports whether an expression is not zero.
func (sh *shell) holds(expr syntax.ArithmExpr) answer {
	if n, ok := sh.arithmetic(expr); ok {
		return known(n != 0)
	}
	return unsure
}

func (sh *shell) arithmetic(expr syntax.ArithmExpr) (int64, bool) {
	switch expr := expr.(type) {
	case *syntax.Word:
		return sh.number(sh.text(expr))
	case *syntax.ParenArithm:
		return sh.arithmetic(expr.X)
	case *syntax.UnaryArithm:
		return sh.unaryArithmetic(expr)
	case *syntax.BinaryArithm:
		return sh.binaryArithmetic(expr)
	}
	return 0, false
}

// number reads a constant, or a variable that holds one.
func (sh *shell) number(word string) (int64, bool) {
	word = strings.TrimSpace(word)
	if syntax.ValidName(word) {
		word = strings.TrimSpace(sh.scalar(word))
	}
	if word == "" {
		return 0, true
	}
	n, err := strconv.ParseInt(word, 0, 64)
	return n, err == nil && !strings.ContainsAny(word, "_oO") && !strings.HasPrefix(strings.ToLower(word), "0b") &&
		(sh.dialect == bash || word[0] != '0' || n < 8)
}

func (sh *shell) assignNumber(target syntax.ArithmExpr, n int64, ok bool) (int64, bool) {
	word, isWord := target.(*syntax.Word)
	switch {
	case !isWord || !syntax.ValidName(word.Lit()):
		sh.forgetVariables()
		return 0, false
	case ok:
		sh.set(word.Lit(), strconv.FormatInt(n, 10))
	default:
		sh.set(word.Lit(), hole(anything, "$"+word.Lit()))
	}
	return n, ok
}

func (sh *shell) unaryArithmetic(expr *syntax.UnaryArithm) (int64, bool) {
	n, ok := sh.arithmetic(expr.X)
	switch expr.Op {
	case syntax.Not:
		return truth(n == 0), ok
	case syntax.BitNegation:
		return ^n, ok
	case syntax.Minus:
		return -n, ok
	case syntax.Inc, syntax.Dec:
		next, ok := sh.assignNumber(expr.X, n+2*truth(expr.Op == syntax.Inc)-1, ok)
		if expr.Post {
			return n, ok
		}
		return next, ok
	}
	return n, ok
}

func (sh *shell) binaryArithmetic(expr *syntax.BinaryArithm) (n int64, ok bool) {
	switch expr.Op {
	case syntax.Assgn:
		n, ok = sh.arithmetic(expr.Y)
		return sh.assignNumber(expr.X, n, ok)
	case syntax.TernQuest:
		sides, _ := expr.Y.(*syntax.BinaryArithm)
		holds := sh.holds(expr.X)
		if sides != nil {
			sh.choose(holds, func() { n, ok = sh.arithmetic(sides.X) }, func() { n, ok = sh.arithmetic(sides.Y) })
		}
		return n, ok && holds != unsure
	case syntax.AndArit, syntax.OrArit:
		left, right := sh.holds(expr.X), unsure
		if left == known(expr.Op == syntax.OrArit) {
			return truth(left == yes), true
		}
		sh.choose(max(left, left.not()), func() { right = sh.holds(expr.Y) }, func() {})
		return truth(right == yes), left != unsure && right != unsure
	}
	x, xKnown := sh.arithmetic(expr.X)
	y, yKnown := sh.arithmetic(expr.Y)
	op := expr.Op.String()
	bare, assigns := strings.CutSuffix(op, "=")
	assigns = assigns && !strings.Contains(" = ! < > ", " "+bare+" ")
	if assigns {
		op = bare
	}
	n, ok = calculate(op, x, y)
	ok = ok && xKnown && yKnown
	if assigns {
		return sh.assignNumber(expr.X, n, ok)
	}
	return n, ok
}

func calculate(op string, x, y int64) (int64, bool) {
	switch op {
	case "+":
		return x + y, true
	case "-":
		return x - y, true
	case "*":
		return x * y, true
	case "/", "%":
		if y == 0 {
			return 0, false
		} else if op == "/" {
			return x / y, true
		}
		return x % y, true
	case "**":
		n := int64(1)
		for range min(y, 64) {
			n *= x
		}
		return n, y >= 0 && y <= 64
	case "<<":
		return x << (y & 63), true
	case ">>":
		return x >> (y & 63), true
	case "&":
		return x & y, true
	case "|":
		return x | y, true
	case "^":
		return x ^ y, true
	case ",":
		return y, true
	}
	holds, ok := compare(op, x, y)
	return truth(holds), ok
}

func compare(op string, x, y int64) (holds, ok bool) {
	switch op {
	case "==", "-eq":
		return x == y, true
	case "!=", "-ne":
		return x != y, true
	case "<", "-lt":
		return x < y, true
	case "<=", "-le":
		return x <= y, true
	case ">", "-gt":
		return x > y, true
	case ">=", "-ge":
		return x >= y, true
	}
	return false, false
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
