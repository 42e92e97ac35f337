package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
)

// list runs statements. Here and below, expect is the status that the record implies if the code ran to its end.
func (sh *shell) list(stmts []*syntax.Stmt, expect evidence.Exit) {
	if len(stmts) == 0 {
		sh.status = success
	}
	for i, stmt := range stmts {
		switch {
		case sh.leaving != 0:
			return
		case i == len(stmts)-1:
			sh.statement(stmt, expect)
		default:
			sh.statement(stmt, evidence.Exit{})
		}
	}
}

func (sh *shell) statement(stmt *syntax.Stmt, expect evidence.Exit) {
	switch {
	case sh.exhausted():
		sh.status = evidence.Exit{}
	case stmt.Background || stmt.Coprocess:
		sh.inBackground(stmt)
	case stmt.Negated:
		sh.conditions++
		sh.redirected(stmt, succeeded(expect).not().status())
		sh.conditions--
		if sh.leaving == 0 {
			sh.status = succeeded(sh.status).not().status()
		}
	case sh.options.errexit && sh.conditions == 0 && stopsOnFailure(stmt.Cmd):
		sh.orExit(stmt, expect)
	default:
		sh.redirected(stmt, expect)
	}
}

func stopsOnFailure(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		return isPipe(cmd)
	case *syntax.Block, *syntax.IfClause, *syntax.ForClause, *syntax.WhileClause, *syntax.CaseClause:
		return false
	}
	return true
}

// orExit runs a statement under set -e.
func (sh *shell) orExit(stmt *syntax.Stmt, expect evidence.Exit) {
	if sh.final == success && !strings.Contains(sh.atExit, "exit") {
		expect = success
	}
	sh.decide(stmt, expect, sh.redirected)
	if sh.leaving != 0 || !sh.options.errexit {
		return
	}
	switch succeeded(sh.status) {
	case no:
		sh.leaving = exiting
	case unsure:
		sh.shaky, sh.status = false, success
		sh.branch(func() { sh.leaving = exiting })
	}
}

// inBackground runs a job that may not have finished, unless the script waits for it.
func (sh *shell) inBackground(stmt *syntax.Stmt) {
	job, printed := sh.fork(evidence.Exit{}), len(sh.terminal.chunks)
	if !strings.Contains(sh.run.Script, "wait") {
		job.branches++
	}
	job.redirected(stmt, evidence.Exit{})
	job.finish()
	sh.background, sh.status = sh.background || len(sh.terminal.chunks) > printed, success
}

func (sh *shell) compound(cmd syntax.Command, expect evidence.Exit) {
	switch cmd := cmd.(type) {
	case nil:
		sh.status = success
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			sh.pipeline(cmd, expect)
		} else {
			sh.andOr(cmd, expect)
		}
	case *syntax.Block:
		sh.list(cmd.Stmts, expect)
	case *syntax.Subshell:
		child := sh.fork(expect)
		child.list(cmd.Stmts, expect)
		sh.status = child.finish()
	case *syntax.IfClause:
		sh.ifClause(cmd, expect)
	case *syntax.ForClause:
		sh.forClause(cmd)
	case *syntax.WhileClause:
		sh.whileClause(cmd)
	case *syntax.CaseClause:
		sh.caseClause(sh.text(cmd.Word), cmd.Items, expect)
	case *syntax.FuncDecl:
		sh.define(cmd)
	case *syntax.DeclClause:
		sh.declare(cmd)
	case *syntax.TestClause:
		sh.conclude(sh.condition(cmd.X).status(), expect)
	case *syntax.ArithmCmd:
		sh.conclude(sh.holds(cmd.X).status(), expect)
	case *syntax.LetClause:
		for _, expr := range cmd.Exprs {
			sh.status = sh.holds(expr).status()
		}
	case *syntax.TimeClause:
		sh.status = success
		if cmd.Stmt != nil {
			sh.statement(cmd.Stmt, expect)
		}
		sh.err.add(sh, chunk{})
	default:
		sh.giveUp(written(cmd), "(unsupported syntax)")
	}
}

// conclude sets the status, and notes if the record says otherwise. The record wins.
func (sh *shell) conclude(status, expect evidence.Exit) {
	if conflict(status, expect) && sh.certain() {
		sh.contradicted = true
	}
	sh.status = status
	if expect.Known && (expect != failure || succeeded(status) != no) {
		sh.status = expect
	}
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// link is a statement of a chain, with the operator before it.
type link struct {
	op     syntax.BinCmdOperator
	stmt   *syntax.Stmt
	expect evidence.Exit
}

// flatten lists the statements of a pipeline, or of a chain of && and ||.
func flatten(cmd *syntax.BinaryCmd, links []link) []link {
	for i, side := range [...]*syntax.Stmt{cmd.X, cmd.Y} {
		first := len(links)
		if inner, ok := side.Cmd.(*syntax.BinaryCmd); ok && isPipe(inner) == isPipe(cmd) && !side.Negated && len(side.Redirs) == 0 {
			links = flatten(inner, links)
		} else {
			links = append(links, link{stmt: side})
		}
		if i == 1 {
			links[first].op = cmd.Op
		}
	}
	return links
}

func (sh *shell) pipeline(cmd *syntax.BinaryCmd, expect evidence.Exit) {
	stages := flatten(cmd, make([]link, 0, 4))
	in, all, consulted := sh.in, yes, len(sh.consulted)
	for i, stage := range stages[:len(stages)-1] {
		var implied evidence.Exit
		if sh.options.pipefail && expect == success {
			implied = success
		}
		child, pipe := sh.fork(implied), &sink{}
		child.in, child.out, pipe.opened = in, pipe, child.certainty()
		if stages[i+1].op == syntax.PipeAll {
			child.err = pipe
		}
		child.redirected(stage.stmt, implied)
		// A stage may also be killed by a reader that stops early.
		all = min(all, succeeded(child.finish()))
		if len(pipe.chunks) > 0 && !pipe.chunks[0].Fixed && !implied.Known {
			all = min(all, unsure)
		}
		in = &input{chunks: pipe.chunks, opened: pipe.opened}
	}
	if sh.options.pipefail && expect != success {
		expect = evidence.Exit{}
	}
	last := sh.fork(expect)
	last.in, last.upstream = in, sh.consulted[consulted:]
	last.redirected(stages[len(stages)-1].stmt, expect)
	sh.status = last.finish()
	switch sh.dialect {
	case zsh:
		sh.state = last.state
	case either:
		sh.merge(last.state)
	}
	if sh.options.pipefail && all != yes && succeeded(sh.status) != no {
		sh.status = all.status()
	}
}

func (sh *shell) andOr(cmd *syntax.BinaryCmd, expect evidence.Exit) {
	links := flatten(cmd, make([]link, 0, 8))
	for i := len(links) - 1; i >= 0; i-- {
		links[i].expect = expect
		if succeeded(expect) != goesOn(links[i].op) {
			expect = evidence.Exit{}
		}
		expect = succeeded(expect).status()
	}
	sh.link(links[0], false)
	for links = links[1:]; len(links) > 0 && sh.leaving == 0; {
		same := 1
		for same < len(links) && links[same].op == links[0].op {
			same++
		}
		sh.chain(links[:same], same == len(links))
		links = links[same:]
	}
}

// goesOn is whether the statement before an operator must succeed for the one after it to run.
func goesOn(op syntax.BinCmdOperator) answer { return known(op == syntax.AndStmt) }

func (sh *shell) link(l link, last bool) {
	if last {
		sh.statement(l.stmt, l.expect)
		return
	}
	sh.conditions++
	sh.decide(l.stmt, l.expect, sh.statement)
	sh.conditions--
}

// chain runs statements joined by one operator for as long as each lets the next run.
func (sh *shell) chain(links []link, last bool) {
	goes, branches := goesOn(links[0].op), sh.branches
	var stopped *state
	for i, l := range links {
		worked := succeeded(sh.status)
		if worked == goes.not() || sh.leaving != 0 {
			break
		}
		if worked == unsure {
			here := sh.split(goes)
			sh.branches++
			if stopped == nil {
				stopped = &here
			}
			stopped.merge(here)
		}
		sh.link(l, last && i == len(links)-1)
	}
	sh.branches = branches
	if stopped == nil {
		return
	}
	status := evidence.Exit{}
	if sh.leaving != 0 || succeeded(sh.status) == goes.not() {
		status = goes.not().status()
	}
	sh.rejoin(*stopped)
	sh.status = status
}

// split follows one outcome of the last command, and gives the state after the other. Only a cd makes them differ.
func (sh *shell) split(worked answer) state {
	other := sh.state.clone()
	other.shaky = false
	if sh.shaky && worked == yes {
		sh.shaky = false
		other.enter("")
	}
	return other
}
