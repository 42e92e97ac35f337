// Package toolcall holds what the readers of different agents do alike with a tool call.
package toolcall

import (
	"slices"
	"strings"
	"unicode"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
)

// Kind is what a tool means for the files of a project.
type Kind uint8

const (
	Unknown Kind = iota
	// Quiet neither shows nor changes a file.
	Quiet
	Reads
	Changes
	Runs
	// Fetches brings text in from outside.
	Fetches
	Plans
	// Foreign belongs to a tool server, and may do anything.
	Foreign
)

// Tools is one agent's set of tools.
type Tools struct {
	Kind func(name string) Kind
	// PathArgs name a file tool's file, and DirArgs a command's folder.
	PathArgs, DirArgs []string
}

// Call is one request to a tool.
type Call struct {
	Name string
	Kind Kind
	Args jsontree.Node
	// Path is a file tool's file. Dir is where relative paths start, or where a command runs.
	Path, Dir evidence.Path
}

// Call interprets a request that was made in dir.
func (t Tools) Call(name string, args jsontree.Node, dir evidence.Path) Call {
	c := Call{Name: name, Kind: t.Kind(name), Args: args, Dir: dir}
	switch c.Kind {
	case Unknown, Foreign:
		if OnlyLooks(name) {
			c.Kind = Fetches
		}
	case Reads, Changes:
		if path := args.Any(t.PathArgs...).String(); path != "" {
			c.Path = dir.Resolve(path)
		}
	case Runs:
		c.Dir = dir.Resolve(args.Any(t.DirArgs...).String())
	}
	return c
}

// OnlyLooks judges an unfamiliar tool by the verbs in its name.
func OnlyLooks(name string) bool {
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	looks := []string{"get", "list", "read", "search", "find", "fetch", "view", "query", "resolve", "show", "describe"}
	acts := []string{"write", "edit", "replace", "create", "delete", "remove", "move", "rename", "patch", "apply",
		"insert", "update", "save", "exec", "run", "fix", "format", "download"}
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(looks, word) }) &&
		!slices.ContainsFunc(acts, func(verb string) bool { return strings.Contains(name, verb) })
}

// Index adds the call's entry, which has its key, identity, time and span, unless the tool is quiet.
func (c Call) Index(entry evidence.Entry, index *evidence.Index) {
	switch c.Kind {
	case Quiet:
		return
	case Unknown:
		index.Problems = append(index.Problems, evidence.Problem{Kind: evidence.UnknownTool, Detail: Word(c.Name)})
	case Runs:
		entry.Script, entry.Dir = c.Args.Get("command").String(), c.Dir
	}
	if c.Path != "" {
		entry.Paths = append(entry.Paths, c.Path)
	} else if c.Kind == Changes && c.Dir == "" && len(entry.Paths) == 0 {
		index.Problems = append(index.Problems, evidence.Problem{Kind: evidence.UnknownShape, Detail: "a change in a project whose folder is not known"})
	}
	entry.Role, entry.Changes = evidence.Call, c.Kind == Changes
	index.Entries = append(index.Entries, entry)
}

// IndexEnd adds a result that only dates the end of a call whose record holds its outcome too.
func (c Call) IndexEnd(call evidence.Entry, end evidence.Time, index *evidence.Index) {
	if c.Kind != Quiet && end != 0 {
		index.Entries = append(index.Entries, evidence.Entry{Role: evidence.Result, Key: call.Key, Time: end, From: call.From, To: call.To})
	}
}

// Word makes the name of a tool or shape fit for a problem's detail, which never quotes content.
func Word(name string) string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.$", r)
	}
	if name == "" || len(name) > 64 || strings.ContainsFunc(name, odd) {
		return "(unnamed)"
	}
	return name
}

// Other gives the actions of a call that neither reads, changes nor runs anything that is understood.
func (c Call) Other(result string) []evidence.Action {
	var actions []evidence.Action
	switch c.Kind {
	case Quiet:
		return nil
	case Plans:
		return []evidence.Action{evidence.Context{Kind: evidence.Plan, Name: c.Name, Text: text(c.Args)}}
	case Unknown, Foreign:
		actions = append(actions, Opaque(c.Args))
	}
	if result != "" {
		actions = append(actions, evidence.Context{Kind: evidence.Untrusted, Name: c.Name, Text: result})
	}
	return actions
}

// Opaque stands for a value that is not understood, and may have changed the files that it names.
func Opaque(value jsontree.Node) evidence.Opaque { return evidence.Opaque{Text: text(value)} }

func text(value jsontree.Node) string { return strings.Join(slices.Collect(value.Strings()), "\n") }

// Run is the call's command, as yet without its result.
func (c Call) Run(shell evidence.Shell) evidence.Run {
	return evidence.Run{Shell: shell, Script: c.Args.Get("command").String(), Dir: c.Dir}
}

// Write is the call's write of the named argument. Without that argument, the file gets unknown content.
// Created says that the record proves that no file was there.
func (c Call) Write(content string, rules evidence.WriteRules, created bool) evidence.Action {
	if !c.Args.Get(content).IsString() {
		return c.Unclear()
	}
	return evidence.Write{Path: c.Path, Content: c.Args.Get(content).String(), Rules: rules, Created: created}
}

// Unclear says that the call changed its file in a way that the record does not give.
func (c Call) Unclear() evidence.Opaque {
	if c.Path == "" {
		return Opaque(c.Args)
	}
	return evidence.Opaque{Paths: []evidence.Path{c.Path}}
}

// Observe gives the actions that show facts about the call's file.
func Observe[F evidence.Fact](path evidence.Path, facts ...F) []evidence.Action {
	actions := make([]evidence.Action, len(facts))
	for i, fact := range facts {
		actions[i] = evidence.Observe{Path: path, Fact: fact}
	}
	return actions
}

// Texts joins the text of a message's content, which is a string or a list of parts.
func Texts(content jsontree.Node) string {
	if content.IsString() {
		return content.String()
	}
	var texts []string
	for part := range content.All() {
		if text := part.Get("text"); text.IsString() {
			texts = append(texts, text.String())
		}
	}
	return strings.Join(texts, "\n")
}
