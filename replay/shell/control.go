package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
)

func (sh *shell) ifClause(clause *syntax.IfClause, expect evidence.Exit) {
	switch {
	case clause == nil:
		sh.status = success
		return
	case len(clause.Cond) == 0:
		sh.list(clause.Then, expect)
		return
	}
	if holds := sh.check(clause.Cond); sh.leaving == 0 {
		sh.choose(holds, func() { sh.list(clause.Then, expect) }, func() { sh.ifClause(clause.Else, expect) })
	}
}

// check runs the condition of an if or a loop.
func (sh *shell) check(stmts []*syntax.Stmt) answer {
	if len(stmts) == 0 {
		return yes
	}
	sh.conditions++
	if last := len(stmts) - 1; last > 0 {
		sh.list(stmts[:last], evidence.Exit{})
	}
	if sh.leaving == 0 {
		sh.decide(stmts[len(stmts)-1], evidence.Exit{}, sh.statement)
	}
	sh.conditions--
	return succeeded(sh.status)
}

// choose runs one of two alternatives or, if the condition is unknown, both as possibilities.
func (sh *shell) choose(holds answer, then, otherwise func()) {
	switch holds {
	case yes:
		then()
	case no:
		otherwise()
	default:
		failed := sh.split(yes)
		sh.branches++
		then()
		sh.folder()
		after, status, leaving := sh.state, sh.status, sh.leaving
		sh.state, sh.leaving = failed, 0
		otherwise()
		sh.branches--
		if leaving != 0 && sh.leaving == 0 {
			sh.state, after, sh.leaving, leaving = after, sh.state, leaving, 0
		}
		sh.rejoin(after)
		if leaving != 0 {
			sh.leaving = leaving
		}
		if sh.status != status {
			sh.status = evidence.Exit{}
		}
	}
}

func (sh *shell) caseClause(subject string, items []*syntax.CaseItem, expect evidence.Exit) {
	for i, item := range items {
		matches := no
		for _, word := range item.Patterns {
			matches = max(matches, sh.matches(subject, word))
		}
		if matches == no {
			continue
		}
		rest := func() { sh.caseClause(subject, items[i+1:], expect) }
		sh.choose(matches, func() {
			for j := i; j < len(items) && sh.leaving == 0; j++ {
				if items[j].Op == syntax.Break {
					sh.list(items[j].Stmts, expect)
					return
				}
				sh.list(items[j].Stmts, evidence.Exit{})
				if items[j].Op != syntax.Fallthrough {
					sh.caseClause(subject, items[j+1:], evidence.Exit{})
					return
				}
			}
		}, rest)
		return
	}
	sh.status = success
}

// loop runs body for as long as next says. From the first doubt on, it runs an unknown number of times.
func (sh *shell) loop(body []*syntax.Stmt, next func() answer) {
	defer sh.setAside(breaking | continuing)()
	sh.loops++
	status := success
	for round := 0; sh.leaving == 0; round++ {
		more := next()
		if more == no || sh.leaving != 0 {
			break
		}
		if more == unsure || round >= maxIterations || sh.steps >= maxSteps || sh.mayLeave&breaking != 0 && round > 8 {
			sh.repeatedly(func() { sh.round(body) })
			status = evidence.Exit{}
			break
		}
		sh.round(body)
		status = sh.status
	}
	sh.loops--
	if sh.leaving == 0 {
		sh.status = status
	}
	levels := sh.levels
	sh.arrive(breaking)
	if levels > 1 {
		sh.levels--
	}
}

func (sh *shell) round(body []*syntax.Stmt) {
	sh.list(body, evidence.Exit{})
	sh.arrive(continuing)
}

// repeatedly runs code that ran any number of times. A second round sees as unknown what the first changed.
func (sh *shell) repeatedly(run func()) {
	printed := len(sh.out.chunks)
	if sh.branch(run) {
		sh.branch(run)
	}
	if len(sh.out.chunks) > printed {
		sh.print(chunk{})
	}
}

func (sh *shell) forClause(clause *syntax.ForClause) {
	switch header := clause.Loop.(type) {
	case *syntax.WordIter:
		items := sh.params
		if header.InPos.IsValid() {
			items = sh.fields(header.Items)
		}
		sh.forEach(header.Name.Value, items, clause.Do)
	case *syntax.CStyleLoop:
		step := header.Init
		sh.loop(clause.Do, func() answer {
			if step != nil {
				sh.arithmetic(step)
			}
			step = header.Post
			if header.Cond == nil {
				return yes
			}
			holds := sh.holds(header.Cond)
			sh.steps++
			if holds == unsure && step != nil {
				sh.branch(func() { sh.arithmetic(step) })
			}
			return holds
		})
		sh.forgetIfUnfinished(header.Post)
	}
}

// forgetIfUnfinished makes a loop's counter unknown if the loop was not followed to its end.
func (sh *shell) forgetIfUnfinished(step syntax.ArithmExpr) {
	if status := sh.status; !status.Known && step != nil {
		sh.branch(func() { sh.arithmetic(step) })
	}
}

// forEach runs body for each item. An item with a hole may be any number of them.
func (sh *shell) forEach(name string, items []string, body []*syntax.Stmt) {
	exact := slices.DeleteFunc(slices.Clone(items), isVague)
	open, done := len(exact) < len(items), 0
	unlistedRounds := func() {
		for _, item := range items {
			if isVague(item) && sh.leaving == 0 {
				sh.set(name, item)
				sh.repeatedly(func() { sh.round(body) })
			}
		}
	}
	sh.loop(body, func() answer {
		if done == 0 && len(exact) > 0 {
			unlistedRounds() // they may come before the known ones as well as after
		}
		if open {
			sh.print(chunk{})
		}
		if done == len(exact) {
			unlistedRounds()
			return no
		}
		done++
		if done > maxIterations || sh.steps >= maxSteps || sh.mayLeave&breaking != 0 && done > 9 {
			sh.set(name, hole(anything, "$"+name))
			return unsure
		}
		sh.set(name, exact[done-1])
		return yes
	})
	if open && sh.leaving == 0 {
		sh.status = evidence.Exit{}
	}
}

func (sh *shell) whileClause(clause *syntax.WhileClause) {
	sh.mayStall()
	open := sh.in != nil && readsLines(clause.Cond)
	sh.loop(clause.Do, func() answer {
		holds := sh.check(clause.Cond)
		if clause.Until {
			return holds.not()
		}
		// Each vague line of a list is a round of its own, and the list goes on after it.
		for open && holds == unsure && sh.leaving == 0 && sh.in.more() {
			sh.repeatedly(func() { sh.round(clause.Do) })
			holds = sh.check(clause.Cond)
		}
		return holds
	})
}

func readsLines(stmts []*syntax.Stmt) bool {
	if len(stmts) != 1 {
		return false
	}
	call, ok := stmts[0].Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "read" && len(stmts[0].Redirs) == 0
}

// mayStall marks a point at which a command that timed out may have been stopped.
func (p *pass) mayStall() { p.unfinished = p.unfinished || p.Outcome == evidence.Partial }

func (sh *shell) define(decl *syntax.FuncDecl) {
	if sh.functions == nil {
		sh.functions = map[string]*syntax.Stmt{}
	}
	sh.status = success
	if decl.Name != nil {
		sh.functions[decl.Name.Value] = decl.Body
	}
}

func (sh *shell) callFunction(body *syntax.Stmt, args []string, expect evidence.Exit) {
	if sh.depth >= maxDepth {
		sh.giveUp(written(body), "(nested too deeply)")
		return
	}
	defer sh.setAside(returning)()
	params, hidden := sh.params, map[string]variable{}
	sh.params, sh.locals = args, append(sh.locals, hidden)
	sh.depth++
	sh.statement(body, expect)
	sh.depth--
	sh.arrive(returning)
	sh.params, sh.locals = params, sh.locals[:len(sh.locals)-1]
	sh.restore(hidden)
}
