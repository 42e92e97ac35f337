package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/glob"
)

// lookup gives a variable's elements, or none if it is known to be unset.
func (sh *shell) lookup(name string) []string {
	if v, ok := sh.vars[name]; ok {
		return v.elements
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		if slices.ContainsFunc(sh.params[:min(n-1, len(sh.params))], isVague) || len(sh.params) > 1 && slices.ContainsFunc(sh.params, isUnlisted) {
			return []string{hole(anything, "$"+name)}
		}
		return sh.params[min(n-1, len(sh.params)):min(n, len(sh.params))]
	}
	if name == "@" || name == "*" {
		return sh.params
	}
	if value, special := sh.special(name); special {
		return []string{value}
	}
	if sh.sourced {
		return []string{hole(anything, "$"+name)}
	}
	if sh.Env == nil {
		return []string{hole(neverSet, "$"+name)}
	}
	if value, set := sh.Env(name); set {
		return []string{value}
	}
	return nil
}

// special gives the variables that the shell sets itself, and those that every system sets.
func (sh *shell) special(name string) (string, bool) {
	switch name {
	case "PWD":
		return sh.shown(sh.pwd, "$PWD"), true
	case "HOME":
		return sh.shown(sh.Home, "$HOME"), true
	case "#":
		if !slices.ContainsFunc(sh.params, isVague) {
			return strconv.Itoa(len(sh.params)), true
		}
	case "?":
		if sh.status.Known && sh.status != failure {
			return strconv.Itoa(sh.status.Code), true
		}
	case "0", "BASH_SOURCE":
		if sh.scriptAt != "" {
			return sh.scriptAt, true
		}
	case "$":
		return hole(arbitrary, "$$"), true
	case "RANDOM":
		return sh.temporary(), true
	case "TMPDIR", "TMP", "TEMP":
		return "/tmp/" + hole(arbitrary, "$TMPDIR") + "/", sh.Env == nil
	case "USER", "LOGNAME", "PATH", "SHELL", "OLDPWD":
		return hole(anything, "$"+name), sh.Env == nil
	case "!", "-", "_", "SECONDS", "LINENO", "PPID", "UID", "EUID", "HOSTNAME", "OSTYPE", "BASHPID", "PIPESTATUS", "BASH_REMATCH", "EPOCHSECONDS":
	default:
		return "", false
	}
	return hole(anything, "$"+name), true
}

// standIn starts what the model puts in place of a random name.
const standIn = "XXXXXX"

func (sh *shell) temporary() string {
	sh.temporaries++
	return hole(arbitrary, standIn+strconv.Itoa(sh.temporaries))
}

// shown is a path as the shell prints it. Git Bash spells C:/ as /c/.
func (sh *shell) shown(path evidence.Path, written string) string {
	switch {
	case path == "":
		return hole(anything, written)
	case path.Windows() && path[1] == ':':
		return "/" + strings.ToLower(string(path[:1])) + string(path[2:])
	}
	return string(path)
}

func (sh *shell) scalar(name string) string {
	if elements := sh.lookup(name); len(elements) > 0 {
		return elements[0]
	}
	return ""
}

// parameter expands ${…}. A list, as from "$@", keeps its elements apart inside quotes.
func (sh *shell) parameter(p *syntax.ParamExp, quoted bool) (values []string, list bool) {
	unknown := func() ([]string, bool) { return []string{derivedFrom(strings.Join(values, ""), written(p))}, false }
	if p.Param == nil || p.Excl || p.Width || p.Names != 0 {
		return unknown()
	}
	values, all, ok := sh.selected(p)
	size := 0
	for _, value := range values {
		size += len(value) + 64
	}
	switch {
	case !sh.afford(size):
		return []string{hole(anything, written(p))}, false
	case !ok:
		return unknown()
	case p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull && p.Exp.Op >= syntax.AlternateUnset:
		return sh.defaulted(p, values, quoted), all == "@"
	case len(values) == 0 && all == "" && sh.options.nounset:
		sh.branch(func() { sh.leaving = exiting })
	}
	switch {
	case !p.Length && p.Slice == nil && p.Repl == nil && p.Exp == nil:
	case slices.ContainsFunc(values, isVague) || all == "" && !allKnown(values):
		return unknown()
	case p.Length && all != "":
		return []string{strconv.Itoa(len(values))}, false
	case p.Slice != nil && all != "":
		if p.Index == nil {
			values = append([]string{sh.scalar("0")}, values...)
		}
		from, to, ok := sh.bounds(p.Slice, len(values))
		if !ok {
			return unknown()
		}
		values = values[from:to]
	default:
		values = slices.Clone(values)
		if len(values) == 0 && all == "" {
			values = []string{""}
		}
		for i := range values {
			values[i], ok = sh.altered(p, values[i])
			if !ok {
				return unknown()
			}
		}
	}
	if separators := sh.separators(); all == "*" && quoted && isKnown(separators) {
		return []string{strings.Join(values, separators[:min(1, len(separators))])}, false
	}
	return values, all == "@"
}

// selected gives the elements that a parameter names, and "@" or "*" if it names them all.
func (sh *shell) selected(p *syntax.ParamExp) (values []string, all string, ok bool) {
	name := p.Param.Value
	values = sh.lookup(name)
	if word, isWord := p.Index.(*syntax.Word); isWord && (word.Lit() == "@" || word.Lit() == "*") {
		return values, word.Lit(), true
	}
	if name == "@" || name == "*" {
		return values, name, true
	}
	if p.Index == nil {
		return values[:min(1, len(values))], "", len(values) <= 1 || sh.dialect == bash
	}
	index, ok := sh.arithmetic(p.Index)
	if index < 0 {
		index += int64(len(values))
	}
	if !ok || index < 0 || slices.ContainsFunc(values, isVague) || sh.dialect != bash && name != "BASH_SOURCE" {
		return values, "", false
	}
	return values[min(index, int64(len(values))):min(index+1, int64(len(values)))], "", true
}

// defaulted expands ${a:-b} and its relatives.
func (sh *shell) defaulted(p *syntax.ParamExp, values []string, quoted bool) []string {
	op, joined := p.Exp.Op, strings.Join(values, "")
	orNull := op == syntax.AlternateUnsetOrNull || op == syntax.DefaultUnsetOrNull || op == syntax.ErrorUnsetOrNull || op == syntax.AssignUnsetOrNull
	present := known(len(values) > 0 && (joined != "" || !orNull))
	if isVague(joined) && fill(joined, nothing) == "" {
		present = unsure
	}
	other := func() string {
		if word := p.Exp.Word; quoted && word != nil && strings.ContainsAny(written(word), `'\~`) {
			return hole(anything, written(p))
		}
		return sh.text(p.Exp.Word)
	}
	switch op {
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if present == yes {
			return []string{other()}
		} else if present == no {
			return []string{""}
		}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if present == no {
			sh.leaving, sh.status = exiting, failure
		}
		if present != unsure {
			return values
		}
	default:
		if present == no {
			values = []string{other()}
		} else if present == unsure {
			values = []string{derivedFrom(joined, written(p))}
		}
		if present != yes && (op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull) {
			sh.set(p.Param.Value, values...)
		}
		return values
	}
	return []string{derivedFrom(joined, written(p))}
}

func (sh *shell) bounds(slice *syntax.Slice, length int) (from, to int, ok bool) {
	size, offset, count := int64(length), int64(0), int64(length)
	ok = true
	if slice.Offset != nil {
		offset, ok = sh.arithmetic(slice.Offset)
	}
	if ok && slice.Length != nil {
		count, ok = sh.arithmetic(slice.Length)
	}
	if offset < 0 {
		offset += size
	}
	if offset < 0 || offset > size {
		return 0, 0, ok
	}
	end := offset + min(count, size-offset)
	if count < 0 {
		end = size + count
	}
	return int(offset), int(end), ok && end >= offset
}

// maxMatched bounds the values on which patterns are tried at every position.
const maxMatched = 1024

// altered applies a length, slice, replacement, removal or change of case to one known value.
func (sh *shell) altered(p *syntax.ParamExp, value string) (string, bool) {
	ascii := plaintext.IsASCII(value)
	switch {
	case !isKnown(value):
		return "", false
	case p.Length:
		return strconv.Itoa(len(value)), ascii
	case p.Slice != nil:
		if from, to, ok := sh.bounds(p.Slice, len(value)); ok && ascii {
			return value[from:to], true
		}
		return "", false
	case p.Repl != nil:
		return sh.replaced(p.Repl, value)
	}
	wanted := sh.pattern(p.Exp.Word)
	if !isKnown(wanted) || len(value) > maxMatched || !ascii && strings.ContainsAny(wanted, "?[") {
		return "", false
	}
	first := min(1, len(value))
	switch op := p.Exp.Op; op {
	case syntax.RemSmallPrefix, syntax.RemLargePrefix:
		return value[max(glob.Prefix(wanted, value, op == syntax.RemLargePrefix), 0):], true
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		return value[:len(value)-max(glob.Suffix(wanted, value, op == syntax.RemLargeSuffix), 0)], true
	case syntax.UpperFirst:
		value = strings.ToUpper(value[:first]) + value[first:]
	case syntax.LowerFirst:
		value = strings.ToLower(value[:first]) + value[first:]
	case syntax.UpperAll:
		value = strings.ToUpper(value)
	case syntax.LowerAll:
		value = strings.ToLower(value)
	default:
		return "", false
	}
	return value, ascii && wanted == "" && sh.dialect == bash
}

func (sh *shell) replaced(r *syntax.Replace, value string) (string, bool) {
	wanted, with := sh.pattern(r.Orig), sh.text(r.With)
	// What "&" and a backslash mean in the replacement depends on the version of bash.
	if !isKnown(wanted+with) || strings.ContainsAny(with, `&\`) || len(value) > maxMatched/4 && glob.IsPattern(wanted) ||
		!plaintext.IsASCII(value) && strings.ContainsAny(wanted, "?[") || value == "" {
		return "", false
	}
	anchor := byte(0)
	if r.Orig != nil && !r.All && len(r.Orig.Parts) > 0 {
		if lit, ok := r.Orig.Parts[0].(*syntax.Lit); ok && lit.Value != "" {
			anchor = lit.Value[0]
		} else if strings.IndexAny(wanted, "#%") == 0 {
			return "", false
		}
	}
	switch {
	case anchor == '#':
		if n := glob.Prefix(wanted[1:], value, true); n >= 0 {
			value = with + value[n:]
		}
	case anchor == '%':
		if n := glob.Suffix(wanted[1:], value, true); n >= 0 {
			value = value[:len(value)-n] + with
		}
	case len(value)*len(with) > maxSize:
		return "", false
	case wanted != "":
		value = glob.Replace(wanted, value, with, r.All)
	}
	return value, true
}
