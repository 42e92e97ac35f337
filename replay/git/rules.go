package git

import (
	"iter"
	"regexp"
	"strings"

	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// rule is one line of a .gitignore or .gitattributes file.
type rule struct {
	glob                          *regexp.Regexp
	anchored, folderOnly, negated bool
	attributes                    []string
}

func newRule(pattern string) rule {
	var r rule
	pattern, r.negated = strings.CutPrefix(pattern, "!")
	pattern, r.folderOnly = strings.CutSuffix(pattern, "/")
	r.anchored = strings.Contains(pattern, "/")
	r.glob = compileGlob(strings.TrimPrefix(pattern, "/"), true)
	return r
}

// matches takes a path from the folder of the rule's file.
func (r rule) matches(path string, folder bool) bool {
	if !r.anchored {
		path = path[strings.LastIndexByte(path, '/')+1:]
	}
	return (folder || !r.folderOnly) && r.glob.MatchString(path)
}

func parseIgnores(content string) []rule {
	var rules []rule
	for line := range lines(strings.TrimPrefix(content, "\uFEFF")) {
		pattern := strings.TrimRight(line, " ")
		if strings.HasSuffix(pattern, `\`) && pattern != line {
			pattern += " "
		}
		if pattern != "" && pattern[0] != '#' {
			rules = append(rules, newRule(pattern))
		}
	}
	return rules
}

func parseAttributes(content string) []rule {
	var rules []rule
	for line := range lines(content) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0][0] != '#' {
			r := newRule(fields[0])
			r.attributes = fields[1:]
			rules = append(rules, r)
		}
	}
	return rules
}

// ruleFile is the rules of one file. Unless it is certain, the real file may hold others.
type ruleFile struct {
	rules   []rule
	certain bool
	// stale says that it may also have lost some of these.
	stale bool
}

// rulesAt reads a file of rules from the work tree or, if no record shows it there, from the index.
func (r *run) rulesAt(path string, parsed map[string][]rule, parse func(string) []rule) ruleFile {
	file, ok := r.ruleCache[path]
	if ok {
		return file
	}
	content := r.disk.Read(r.abs(path))
	switch kind, indexed := r.disk.Stat(r.abs(path)).Kind, r.index.at(path); {
	case kind == world.Absent, kind == world.Unknown && indexed.blob == nil:
		file.certain = true
	case kind == world.Unknown && indexed.blob == unknownFile:
	default:
		if kind == world.Unknown {
			content = r.read(indexed.blob)
		}
		data, whole := content.Whole()
		if _, ok := parsed[data]; !ok {
			parsed[data] = parse(data)
		}
		file = ruleFile{parsed[data], whole && content.Doubt() == 0, content.Doubt()&(text.GitOperation|text.Superseded) != 0}
	}
	if r.ruleCache == nil {
		r.ruleCache = map[string]ruleFile{}
	}
	r.ruleCache[path] = file
	return file
}

// foldersAbove gives each folder above path, from the top down, with its slash, and the path from there.
func foldersAbove(path string) iter.Seq2[string, string] {
	return func(yield func(folder, rest string) bool) {
		for at := 0; yield(path[:at], path[at:]); {
			next := strings.IndexByte(path[at:], '/')
			if next < 0 {
				return
			}
			at += next + 1
		}
	}
}

// ignoredItself applies the ignore rules to one path, whatever they say about the folders above it.
func (r *run) ignoredItself(path string, folder bool) answer {
	ignored, certain, stale := false, true, false
	for above, rest := range foldersAbove(path) {
		file := r.rulesAt(above+".gitignore", r.ignores, parseIgnores)
		certain, stale = certain && file.certain, stale || file.stale
		for _, rule := range file.rules {
			if rule.negated == ignored && rule.matches(rest, folder) {
				ignored = !ignored
			}
		}
	}
	if stale || !certain && !ignored {
		return unsure
	}
	return known(ignored)
}

func (r *run) ignored(path string) answer {
	for above := range foldersAbove(path) {
		if above != "" && r.ignoredItself(strings.TrimSuffix(above, "/"), true) == yes {
			return yes
		}
	}
	return r.ignoredItself(path, false)
}

// conversion is how a checkout can differ from its blob.
type conversion uint8

const (
	verbatim conversion = iota
	// normalised files lose their carriage returns on the way into git, and get none back.
	normalised
	// localEndings and crlfEndings may, or do, get CRLF.
	localEndings
	crlfEndings
	// filtered files pass through a program or another encoding.
	filtered
)

func (r *run) conversionOf(path string) conversion {
	values := map[string]string{}
	for above, rest := range foldersAbove(path) {
		for _, rule := range r.rulesAt(above+".gitattributes", r.attributes, parseAttributes).rules {
			if rule.matches(rest, false) {
				for _, attribute := range rule.attributes {
					name, value := parseAttribute(attribute)
					values[name] = value
				}
			}
		}
	}
	isSet := func(name string) bool { return values[name] != "" && values[name] != "off" }
	switch {
	case isSet("filter") || isSet("ident") || isSet("working-tree-encoding"):
		return filtered
	case values["text"] == "off":
		return verbatim
	case values["eol"] == "crlf":
		return crlfEndings
	case r.top.Windows() || r.converts:
		return localEndings
	case isSet("text") || isSet("eol") || isSet("crlf"):
		return normalised
	}
	return verbatim
}

func parseAttribute(attribute string) (name, value string) {
	switch name, value, valued := strings.Cut(attribute, "="); {
	case valued:
		return name, value
	case name == "binary":
		return "text", "off"
	case name[0] == '-':
		return name[1:], "off"
	case name[0] == '!':
		return name[1:], ""
	}
	return attribute, "on"
}

func turnsConversionOn(key, value string) bool {
	return strings.EqualFold(key, "core.autocrlf") && value != "false" && value != "" || strings.EqualFold(key, "core.eol") && value == "crlf"
}
