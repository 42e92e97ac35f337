package windows

import (
	"cmp"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// cmdlets gives each modelled cmdlet with its aliases, and then its positional parameters.
var cmdlets = [...][2]string{
	{"Get-Content gc cat type", "path"}, {"Set-Content", "path value"}, {"Add-Content ac", "path value"}, {"Clear-Content clc", "path"},
	{"Out-File", "path encoding"}, {"Tee-Object tee", "path"}, {"New-Item ni", "path"}, {"mkdir md", "path"},
	{"Remove-Item rm ri del erase rd rmdir", "path"}, {"Move-Item mv mi move", "path destination"},
	{"Copy-Item cp cpi copy", "path destination"}, {"Rename-Item ren rni", "path newname"},
	{"Set-Location cd sl chdir", "path"}, {"Push-Location pushd", "path"}, {"Pop-Location popd", ""}, {"Get-Location pwd gl", ""},
	{"Test-Path", "path"}, {"Join-Path", "path childpath"}, {"Get-Item gi", "path"}, {"Resolve-Path", "path"},
	{"Get-ChildItem gci ls dir", "path filter"}, {"Select-Object select", "property"},
	{"Where-Object where ?", "process"}, {"ForEach-Object foreach %", "process"},
	{"Write-Output echo write", "value"}, {"Write-Host", "value"}, {"Out-Null", ""},
}

const (
	switches = "recurse force raw nonewline append whatif confirm file directory passthru verbose"
	valued   = "path literalpath filepath value destination newname childpath encoding filter include exclude itemtype type name " +
		"first last skip tail totalcount head erroraction ea foregroundcolor process property"
)

// invocation is a cmdlet with its arguments bound.
type invocation struct {
	name   string
	values map[string]value
	nodes  map[string]*node
	// odd says that some argument was not understood.
	odd bool
}

func (c invocation) has(name string) bool { return c.nodes[name] != nil }

func (c invocation) word(name string) string {
	word, known := c.values[name].single()
	if c.has(name) && !known {
		return "?"
	}
	return word
}

func (s *session) command(n, line *node, input value, piped bool) value {
	if len(n.parts) == 0 {
		return value{}
	}
	values := make([]value, len(n.parts))
	var args []world.Arg
	defer func(outer bool) { s.deleting = outer }(s.deleting)
	for i, part := range n.parts {
		if part.kind != block {
			values[i] = s.eval(part)
		}
		if name, _ := values[0].single(); i == 0 && among(name, "remove-item rm ri del erase rd rmdir") {
			s.deleting = true
		}
		if !values[i].known() {
			args = append(args, world.Arg{Value: "$" + part.text})
		}
		for _, item := range values[i].items {
			args = append(args, world.Arg{Value: item, Known: true})
		}
	}
	name, _ := values[0].single()
	call := s.note(args)
	for _, cmdlet := range cmdlets {
		if among(name, strings.ToLower(cmdlet[0])) {
			return s.invoke(bind(cmdlet, n.parts[1:], values[1:], input, piped), input, line == s.last)
		}
	}
	for _, part := range n.parts {
		if part.kind == block {
			s.variables["_"] = value{under: input.under}
			s.eval(part)
		}
	}
	verb, _, hyphenated := strings.Cut(name, "-")
	switch {
	case among(name, "exit return throw break continue"):
		s.disk.Unsure, s.exited = true, true
		return textValue()
	case len(args) == 0 || name == "" || among(name, "sort measure sls ft fl sleep") ||
		hyphenated && among(verb, "get test select sort measure format write out convertto convertfrom compare group split"):
		return value{under: input.under}
	case among(programName(name), "cmd powershell pwsh iex invoke-expression"):
		s.nestedShell(args)
		return value{}
	}
	if _, known := input.single(); piped && known {
		call.Stdin = s.encode(input.items, storing{}, s.run.Dir.Windows(), true)
	} else if piped {
		call.Stdin = text.Unknown()
	}
	return s.outside(call, line == s.last && len(line.parts) == 1)
}

func (s *session) nestedShell(args []world.Arg) {
	var argv []string
	known := true
	for _, arg := range args {
		argv, known = append(argv, arg.Value), known && arg.Known
	}
	if !known || among(argv[0], "iex invoke-expression") {
		s.giveUp(strings.Join(argv, " "))
		return
	}
	dir, variables, edition := s.Dir, s.variables, s.edition
	s.variables = map[string]value{}
	s.depth++
	s.start(argv)
	s.depth--
	s.Dir, s.variables, s.edition, s.parts = dir, variables, edition, []transcript.Part{{}}
}

// outside hands a call to the host. Only the final call's output and status can be told from the record.
func (s *session) outside(call world.Call, final bool) value {
	call.Args[0].Value = strings.TrimSuffix(strings.TrimSuffix(call.Args[0].Value, ".exe"), ".cmd")
	if final {
		call.Output, call.Alone, call.Exit = s.run.Output, s.lone && s.parts == nil, s.run.Exit
		if s.failed() {
			call.Exit = evidence.Exited(evidence.SomeFailure)
		}
	}
	reply := s.Outside(call, s.disk)
	s.disk.Add(reply.Effects...)
	s.Unmodelled = s.Unmodelled || reply.Unmodelled
	return value{}
}

// parameter completes an abbreviated name, or gives "" if it is not one parameter that the model knows.
func parameter(abbreviation string) (found string) {
	if among(abbreviation, switches+" "+valued) {
		return abbreviation
	}
	for name := range strings.SplitSeq(switches+" "+valued, " ") {
		if strings.HasPrefix(name, abbreviation) && abbreviation != "" && found == "" {
			found = name
		}
	}
	return found
}

func bind(cmdlet [2]string, nodes []*node, values []value, input value, piped bool) invocation {
	c := invocation{name: strings.Fields(cmdlet[0])[0], values: map[string]value{}, nodes: map[string]*node{}}
	var loose []int
	for i := 0; i < len(nodes); i++ {
		word := nodes[i]
		if word.kind == joined && len(word.parts) > 0 {
			word = word.parts[0]
		}
		flag, isFlag := strings.CutPrefix(strings.ToLower(word.text), "-")
		if !isFlag || word.kind != bare {
			loose = append(loose, i)
			continue
		}
		flag, _, attached := strings.Cut(flag, ":")
		name := parameter(flag)
		c.odd = c.odd || name == "" || attached && name != "confirm"
		if !attached && among(name, valued) && i+1 < len(nodes) {
			i++
		}
		name = cmp.Or(map[string]string{"filepath": "path", "type": "itemtype", "head": "totalcount", "ea": "erroraction"}[name], name)
		c.nodes[name], c.values[name] = nodes[i], values[i]
		if name == "literalpath" {
			c.nodes["path"], c.values["path"] = nodes[i], values[i]
		}
	}
	for _, name := range strings.Fields(cmdlet[1]) {
		if !c.has(name) && len(loose) > 0 {
			c.nodes[name], c.values[name], loose = nodes[loose[0]], values[loose[0]], loose[1:]
		}
	}
	c.odd = c.odd || len(loose) > 0
	for _, i := range loose {
		if c.name == "Remove-Item" {
			c.values["path"] = c.values["path"].then(values[i])
		}
	}
	if into := map[bool]string{true: "value", false: "path"}[c.has("path") || cmdlet[1] == "value"]; piped && !c.has(into) {
		c.nodes[into], c.values[into] = &node{text: "_"}, input
	}
	return c
}

// invoke runs a cmdlet, as something that may not have happened if the record hints at a failure.
func (s *session) invoke(c invocation, input value, final bool) (result value) {
	if c.has("whatif") && !c.odd {
		return value{}
	}
	narrowed := c.name != "Get-ChildItem" && (c.has("include") || c.has("exclude") || c.has("filter"))
	silenced := c.has("erroraction") && among(c.name, "new-item move-item rename-item") && !c.has("force")
	if !c.odd && !narrowed && !silenced && !(final && s.failed()) && !s.printed(c.name+":", c.name+" :") {
		return s.cmdlet(c, input)
	}
	s.perhaps(func() { result = s.cmdlet(c, input) })
	return value{under: result.under}
}

func (s *session) cmdlet(c invocation, input value) value {
	name := c.values["path"]
	switch c.name {
	case "Set-Content", "Add-Content", "Clear-Content", "Out-File", "Tee-Object", "New-Item", "mkdir":
		return s.writer(c)
	case "Remove-Item":
		s.remove(name, removal{written: "$" + cmp.Or(c.nodes["path"], &node{}).text, literal: c.has("literalpath"), recursive: c.has("recurse")})
	case "Move-Item", "Copy-Item":
		moves := c.name == "Move-Item"
		s.transfer(name, c.values["destination"], transfer{moves, c.has("literalpath"), c.has("force") || !moves, c.has("recurse")})
	case "Rename-Item":
		newName := c.word("newname")
		to := s.path(name, false).Dir().Resolve(newName[strings.LastIndexAny(newName, `\/`)+1:])
		if isWildcard(newName) {
			to = ""
		}
		s.transfer(name, s.spell(to), transfer{moves: true, literal: true})
	case "Push-Location":
		s.folders = append(s.folders, s.Dir)
		s.changeFolder(name)
	case "Set-Location":
		s.changeFolder(name)
	case "Pop-Location":
		if last := len(s.folders) - 1; last >= 0 {
			s.Dir, s.folders = s.folders[last], s.folders[:last]
		}
	case "Write-Host":
		line := c.values["value"]
		if c.odd || c.has("nonewline") || len(line.items) != 1 || line.shows != nil {
			line = value{}
		}
		s.show(line)
	case "Out-Null":
	default:
		return s.query(c, input)
	}
	return textValue()
}

func (s *session) writer(c invocation) value {
	name, content := c.values["path"], c.values["value"]
	if c.has("name") {
		name = textValue(cmp.Or(c.word("path"), ".") + "/" + c.word("name"))
	}
	how := storing{encoding: c.word("encoding"), bare: c.has("nonewline"), wide: among(c.name, "out-file tee-object"), appends: c.has("append") || c.name == "Add-Content"}
	if among(c.name, "new-item mkdir clear-content") {
		how.encoding, how.bare = "utf8nobom", true
		if !c.has("value") {
			content = textValue()
		}
	}
	found := s.expand(name, c.has("literalpath") || among(c.name, "new-item mkdir"))
	for _, item := range found.items {
		at, itemType := evidence.Path(item), strings.ToLower(cmp.Or(c.word("itemtype"), "file"))
		switch kind := s.disk.Stat(at).Kind; {
		case c.name == "mkdir" || strings.HasPrefix("directory", itemType):
			s.disk.Add(world.MakeFolder{Path: at, Fresh: kind == world.Absent})
		case !strings.HasPrefix("file", itemType), c.name == "New-Item" && kind > world.Absent && !c.has("force"):
		default:
			if c.has("force") && c.name == "New-Item" {
				s.disk.Add(world.MakeFolder{Path: at.Dir()})
			}
			s.store(textValue(item), content, how)
		}
	}
	if found.partial {
		s.store(value{under: found.under}, content, how)
	}
	if among(c.name, "new-item mkdir tee-object") || c.has("passthru") {
		return value{}
	}
	return textValue()
}
