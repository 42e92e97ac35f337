package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
)

func (sh *shell) assign(a *syntax.Assign) {
	name := a.Name.Value
	var before []string
	if a.Append || a.Index != nil {
		before = slices.Clone(sh.lookup(name))
	}
	switch {
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			if element.Index != nil || element.Value == nil {
				before = []string{hole(anything, "$"+name)}
				break
			}
			before = append(before, sh.fields([]*syntax.Word{element.Value})...)
		}
		sh.set(name, before...)
	case a.Index != nil:
		index, ok := sh.arithmetic(a.Index)
		if value := sh.text(a.Value); !ok || a.Append || index < 0 || index > int64(len(before)) || !allKnown(before) || sh.dialect != bash {
			sh.set(name, hole(anything, "$"+name))
		} else {
			sh.set(name, slices.Concat(before[:index], []string{value}, before[min(index+1, int64(len(before))):])...)
		}
	case len(before) > 0:
		before[0] += sh.text(a.Value)
		sh.set(name, before...)
	default:
		others := sh.vars[name].elements
		sh.set(name, append([]string{sh.text(a.Value)}, others[min(1, len(others)):]...)...)
	}
}

// declare runs export, local, declare, readonly and typeset.
func (sh *shell) declare(clause *syntax.DeclClause) {
	variant, flags := clause.Variant.Value, ""
	for _, a := range clause.Args {
		if a.Name == nil {
			flags += sh.declareWord(a.Value)
			continue
		}
		name := a.Name.Value
		local := len(sh.locals) > 0 && variant != "export" && variant != "readonly" && !strings.Contains(flags, "g")
		if local {
			sh.hide(sh.locals[len(sh.locals)-1], name)
		}
		switch {
		case !a.Naked:
			sh.assign(a)
		case local:
			sh.set(name)
		default:
			sh.set(name, sh.lookup(name)...)
		}
		v := sh.vars[name]
		v.exported = v.exported || variant == "export" || strings.Contains(flags, "x")
		v.untracked = v.untracked || variant == "nameref" || strings.ContainsAny(flags, "Ailnu")
		sh.store(name, v)
		sh.set(name, v.elements...)
	}
	sh.status = success
	if strings.Contains(flags, "p") || len(clause.Args) == 0 {
		sh.print(chunk{})
	}
}

// declareWord handles an argument that only expansion reveals to be flags or assignments, and gives the flags.
func (sh *shell) declareWord(word *syntax.Word) (flags string) {
	for _, field := range sh.fields([]*syntax.Word{word}) {
		if name, value, ok := strings.Cut(field, "="); ok && syntax.ValidName(name) {
			sh.export(name, value)
		} else if strings.HasPrefix(field, "-") {
			flags += field
		} else if !isKnown(field) {
			sh.forgetVariables()
		}
	}
	return flags
}

func (sh *shell) export(name, value string) {
	sh.store(name, variable{elements: []string{value}, exported: true})
}

// forgetVariables is for code that may have set any variable.
func (sh *shell) forgetVariables() {
	for name := range sh.vars {
		if name != "IFS" {
			sh.set(name, hole(anything, "$"+name))
		}
	}
	sh.sourced = true
}

// hide saves a variable, to be put back by restore.
func (sh *shell) hide(saved map[string]variable, name string) {
	if _, hidden := saved[name]; !hidden {
		v, set := sh.vars[name]
		if !set && name != "IFS" {
			v.elements = sh.lookup(name)
		}
		saved[name] = v
	}
}

func (sh *shell) restore(saved map[string]variable) {
	for name, v := range saved {
		sh.store(name, v)
	}
}

// simple runs assignments, or a command with its own environment.
func (sh *shell) simple(call *syntax.CallExpr, args []string, expect evidence.Exit) {
	if sh.leaving != 0 {
		return
	}
	if len(args) == 0 {
		passed := success
		sh.substituted = &passed
		for _, a := range call.Assigns {
			sh.assign(a)
			sh.noteBangs("=", sh.vars[a.Name.Value].elements...)
		}
		if sh.leaving == 0 {
			sh.conclude(*sh.substituted, expect)
		}
		return
	}
	if len(call.Assigns) > 0 {
		saved := map[string]variable{}
		defer sh.restore(saved)
		for _, a := range call.Assigns {
			sh.hide(saved, a.Name.Value)
			sh.assign(a)
			sh.export(a.Name.Value, sh.scalar(a.Name.Value))
		}
	}
	if body := sh.functions[args[0]]; body != nil {
		sh.callFunction(body, args[1:], expect)
		return
	}
	sh.launch(call, args, expect)
}
