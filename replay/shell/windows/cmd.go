package windows

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/world"
)

// batch follows a command line of cmd. Pipes, redirects, groups and loops are beyond it.
func (s *session) batch(source string) {
	commands, ok := splitBatch(source)
	if !ok {
		s.giveUp(source)
		return
	}
	complained := s.printed("Access is denied", "The system cannot find", "being used by another process", "is not empty", "syntax")
	for _, c := range commands {
		run := func() { s.batchCommand(c.words) }
		if complained || c.after == "||" || c.after == "&&" && s.failed() {
			s.perhaps(run)
		} else {
			run()
		}
	}
}

type batchCommand struct {
	after string
	words []string
}

func splitBatch(source string) (commands []batchCommand, ok bool) {
	for _, silencer := range []string{"2>&1", "2>nul", "2>NUL", ">nul", ">NUL"} {
		source = strings.ReplaceAll(source, " "+silencer, " ")
	}
	current, word, quoted := batchCommand{}, []byte(nil), false
	for rest := source + "\n"; rest != ""; rest = rest[1:] {
		switch c := rest[0]; {
		case c == '"':
			quoted = !quoted
		case quoted || strings.IndexByte(" \t\r\n&|<>()^", c) < 0:
			word = append(word, c)
		case strings.IndexByte("<>()^", c) >= 0 || c == '|' && rest[1] != '|':
			return nil, false
		default:
			if word != nil {
				current.words, word = append(current.words, string(word)), nil
			}
			if c == '\n' || c == '&' || c == '|' {
				commands, current = append(commands, current), batchCommand{}
				if c != '\n' && rest[1] == c {
					current.after, rest = rest[:2], rest[1:]
				}
			}
		}
	}
	return commands, !quoted
}

func (s *session) batchWord(word string) value {
	pieces := strings.Split(word, "%")
	for i := 1; i < len(pieces); i += 2 {
		name := "env:" + strings.ToLower(pieces[i])
		if name == "env:cd" {
			name = "pwd"
		}
		var known bool
		pieces[i], known = s.variable(name).single()
		if !known || len(pieces)%2 == 0 {
			return value{}
		}
	}
	return textValue(strings.Join(pieces, ""))
}

func (s *session) batchCommand(words []string) {
	if len(words) == 0 {
		return
	}
	var args []world.Arg
	var operands []value
	for i, word := range words {
		v := s.batchWord(word)
		expanded, known := v.single()
		if !known {
			expanded = word
		}
		args = append(args, world.Arg{Value: expanded, Known: known})
		if i > 0 && !isBatchSwitch(word) {
			operands = append(operands, v)
		}
	}
	call := s.note(args)
	s.parts = append(s.parts, transcript.Part{})
	deep := slices.ContainsFunc(words, func(word string) bool { return isBatchSwitch(word) && strings.Contains(strings.ToLower(word), "/s") })
	switch name := programName(words[0]); {
	case among(name, "rmdir rd del erase"):
		for _, operand := range operands {
			s.batchRemove(operand, among(name, "rmdir rd"), deep, strings.Join(words[1:], " "))
		}
	case among(name, "move copy") && len(operands) == 2:
		s.transfer(operands[0], operands[1], transfer{moves: name == "move", replaces: true})
	case among(name, "cd chdir") && len(operands) == 1:
		s.changeFolder(operands[0])
	case among(name, "md mkdir") && len(operands) == 1 && s.path(operands[0], true) != "":
		s.disk.Add(world.MakeFolder{Path: s.path(operands[0], true)})
	case name == "type" && len(operands) == 1 && s.path(operands[0], true) != "" && !isWildcard(words[len(words)-1]):
		s.parts[len(s.parts)-1].Shape = transcript.Content{Path: s.path(operands[0], true), Hidden: evidence.Form | evidence.CodePage}
	case name == "if" && len(words) > 3 && among(words[1], "exist"):
		s.perhaps(func() { s.batchCommand(words[3:]) })
	case among(name, "if for call start set ren rename move copy cmd powershell pwsh"):
		s.giveUp(strings.Join(words, " "))
	case !among(name, "echo dir type rem @echo"):
		s.outside(call, false)
	}
}

// isBatchSwitch tells /q, //q (as Git Bash needs) and /s/q from a path.
func isBatchSwitch(word string) bool {
	return len(word) > 1 && word[0] == '/' && !slices.ContainsFunc(strings.Split(word, "/"), func(part string) bool { return len(part) > 1 })
}

// batchRemove is rmdir, or else del, which takes a folder to mean the files in it.
func (s *session) batchRemove(name value, folders, deep bool, written string) {
	if at := s.path(name, false); !folders && at != "" && !isWildcard(string(at.Dir())) {
		folder, wildcard := at.Dir(), at.Base()
		if s.disk.Stat(at).Kind == world.Folder {
			folder, wildcard = at, "*"
		}
		if deep || strings.ContainsAny(wildcard, "*?") {
			name = s.children(folder, deep, func(name string, entry world.Entry) bool {
				return entry.Kind != world.Folder && matchesName(wildcard, name)
			})
		}
	} else if !folders {
		name = value{}
	} else if inside, _ := s.disk.List(at); at != "" && len(inside) > 0 && !deep {
		return
	}
	s.remove(name, removal{written: written, literal: true, recursive: deep})
}
