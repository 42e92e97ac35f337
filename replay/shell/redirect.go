package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// redirected runs a statement with its redirections.
func (sh *shell) redirected(stmt *syntax.Stmt, expect evidence.Exit) {
	call, simple := stmt.Cmd.(*syntax.CallExpr)
	var args []string
	if simple && sh.refusedByZsh(call) {
		sh.status = failure
		return
	} else if simple {
		sh.folder()
		args = sh.fields(call.Args)
	}
	in, out, err, others, branches := sh.in, sh.out, sh.err, sh.others, sh.branches
	var files []*sink
	opened := yes
	for _, redirect := range stmt.Redirs {
		opened = min(opened, sh.redirect(redirect, expect, &files))
		if opened == no {
			break
		} else if opened == unsure {
			sh.branches = branches + 1
		}
	}
	for _, s := range files {
		if s.file != nil && opened == unsure && len(s.chunks) == 0 && !s.file.sure {
			s.opened = sh.certainty()
		}
	}
	switch {
	case opened == no:
		sh.conclude(failure, expect)
	case simple && len(args) == 1 && args[0] == "exec":
		sh.lasting, sh.status, sh.branches = append(sh.lasting, files...), success, branches
		return
	case simple:
		sh.simple(call, args, expect)
	default:
		sh.compound(stmt.Cmd, expect)
	}
	if len(stmt.Redirs) > 0 {
		sh.close(files)
		sh.in, sh.out, sh.err, sh.others, sh.branches = in, out, err, others, branches
	}
	if opened == unsure && sh.status == success {
		sh.status = expect
	}
}

func (sh *shell) redirect(r *syntax.Redirect, expect evidence.Exit, files *[]*sink) answer {
	fd := 1
	switch r.Op {
	case syntax.RdrIn, syntax.RdrInOut, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		fd = 0
	}
	if r.N != nil {
		var err error
		if fd, err = strconv.Atoi(r.N.Value); err != nil {
			fd = -1
		}
	}
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		body := sh.heredoc(r)
		sh.feed(fd, ofValue(body))
		if sh.run.EscapedBang {
			sh.noteBangs("<<", body)
		}
	case syntax.WordHdoc:
		line := sh.text(r.Word) + "\n"
		sh.feed(fd, ofValue(line))
		sh.noteBangs("<<<", line)
	case syntax.DplIn:
		sh.feed(fd, chunk{})
	case syntax.RdrIn:
		name := sh.target(r.Word)
		sh.feed(fd, sh.fileChunks(name)...)
		return sh.shellWorks(name, expect, sh.readable(name))
	case syntax.RdrInOut:
		sh.doubtTarget(sh.target(r.Word))
		sh.feed(fd, chunk{})
	default:
		return sh.redirectOutput(r, fd, expect, files)
	}
	return yes
}

func (sh *shell) feed(fd int, chunks ...chunk) {
	if fd == 0 {
		sh.in = &input{chunks: chunks, opened: sh.certainty()}
	}
}

// target expands the word of a redirection, which must give one name.
func (sh *shell) target(word *syntax.Word) string {
	names := sh.fields([]*syntax.Word{word})
	if len(names) == 1 {
		return names[0]
	}
	return hole(neverSet, written(word))
}

func (sh *shell) redirectOutput(r *syntax.Redirect, fd int, expect evidence.Exit, files *[]*sink) answer {
	name := sh.target(r.Word)
	if r.Op == syntax.DplOut {
		if from, err := strconv.Atoi(name); err == nil || name == "-" {
			if err != nil {
				from = -1
			}
			sh.connect(fd, sh.descriptor(from))
			return yes
		}
	}
	appends := r.Op == syntax.AppOut || r.Op == syntax.AppAll
	works := sh.shellWorks(name, expect, sh.writable(name))
	if sh.options.noclobber && !appends && r.Op != syntax.RdrClob && !isDevice(name) {
		works = min(works, sh.exists(name).not())
	}
	// zsh writes to each of several targets; bash only to the last.
	if sh.dialect != bash && len(*files) > 0 && fd == 1 && (*files)[len(*files)-1] == sh.out {
		sh.out.add(sh, chunk{})
	}
	sh.noteRace(name)
	if works != no {
		s := sh.open(name, appends, works)
		*files = append(*files, s)
		if r.Op == syntax.RdrAll || r.Op == syntax.AppAll || r.Op == syntax.DplOut {
			sh.connect(2, s)
		}
		sh.connect(fd, s)
	}
	return works
}

// noteRace checks whether a file that the last stage of a pipeline opens at once is among the inputs of an earlier one.
func (sh *shell) noteRace(name string) {
	sh.raced = sh.raced || sh.loops == 0 && slices.ContainsFunc(sh.upstream, func(input string) bool {
		return globMatches(input, name) || sh.resolve(input) == sh.resolve(name)
	})
}

func (sh *shell) descriptor(fd int) *sink {
	switch {
	case fd == 1:
		return sh.out
	case fd == 2:
		return sh.err
	case sh.others[fd] != nil:
		return sh.others[fd]
	}
	return &sink{null: true}
}

func (sh *shell) connect(fd int, s *sink) {
	switch fd {
	case 1:
		sh.out = s
	case 2:
		sh.err = s
	case -1:
		s.add(sh, chunk{}) // a descriptor kept in a variable is not followed
	default:
		others := map[int]*sink{}
		maps.Copy(others, sh.others)
		others[fd], sh.others = s, others
	}
}

func isDevice(name string) bool {
	return strings.HasPrefix(name, "/dev/") && !strings.HasPrefix(name, "/dev/shm/") && !strings.Contains(name, "..")
}

// open starts writing to a file.
func (sh *shell) open(name string, appends bool, works answer) *sink {
	switch name {
	case "/dev/stdout", "/dev/fd/1":
		return sh.out
	case "/dev/stderr", "/dev/fd/2":
		return sh.err
	case "/dev/tty":
		return &sh.terminal
	}
	path := sh.resolve(name)
	if isDevice(name) && name != "/dev/null" && path.Dir() == "/dev" {
		sh.do(world.Doubt{Path: path, Why: text.UnknownProgram}) // it may be a disk
	}
	if isDevice(name) || path == "" {
		if !isDevice(name) && !isKnown(fillKind(name, neverSet, erase)) || strings.Trim(fill(name, nothing), "/") != "" && !isDevice(name) {
			sh.doubtTarget(name)
		}
		return &sink{null: true}
	}
	file := &openFile{path: path, firstEffect: len(sh.effects), sure: works == yes && sh.certain()}
	if appends {
		file.before = sh.contentOrEmpty(path)
	} else if file.sure {
		sh.disk.Apply(world.Write{Path: path})
	} else {
		sh.disk.Apply(world.Maybe{Effect: world.Write{Path: path}})
	}
	return &sink{file: file, opened: sh.certainty()}
}

// contentOrEmpty is what an append builds on.
func (sh *shell) contentOrEmpty(path evidence.Path) text.Text {
	if sh.disk.Stat(path).Kind == world.Absent && !sh.unsettled {
		return text.Exact("")
	} else if sh.disk.Stat(path).Kind == world.Absent {
		return text.Exact("").Doubted(text.UnknownProgram)
	} else if sh.disk.Stat(path).Kind == world.Unknown && sh.inNewFolder(path) {
		return text.Exact("").Doubted(text.UncertainEdit)
	}
	return sh.disk.Read(path)
}

// inNewFolder reports whether the command has just run mkdir for a file's folder, of which no record knew. It is then most likely empty.
func (sh *shell) inNewFolder(path evidence.Path) bool {
	return sh.Disk != nil && sh.Disk.Stat(path.Dir()).Kind == world.Unknown && slices.ContainsFunc(sh.effects, func(effect world.Effect) bool {
		made, ok := effect.(world.MakeFolder)
		return ok && path.Dir().Contains(made.Path)
	})
}

// settle fixes a chunk's content as it is written to a file, which cannot be read reliably until it is closed.
func (sh *shell) settle(file *openFile, c chunk) chunk {
	content := c.asText()
	if !sh.afford(len(content.Known())) {
		content = text.Unknown()
	}
	filtered := c.by != nil && c.by.name != "cat" && !c.Fixed
	if filtered && sh.textMode() != 0 && strings.Contains(content.Known(), "\r") {
		content = content.Doubted(text.UncertainEdit)
	}
	if _, whole := content.Whole(); !whole && c.by != nil && c.content == nil {
		sh.unmodelled = append(sh.unmodelled, c.by.name)
	}
	sh.disk.Apply(world.Write{Path: file.path, Text: text.Unknown()})
	return ofText(content)
}

// close writes the files behind sinks.
func (sh *shell) close(sinks []*sink) {
	for _, s := range sinks {
		if s.file == nil || s.null {
			continue
		}
		content := text.Concat(s.file.before, joinText(s.chunks))
		if sh.raced {
			content = content.Doubted(text.Overlap)
		}
		meanwhile := sh.effects[s.file.firstEffect:]
		if size := len(content.Known()); size > maxSize || !sh.afford(size) || slices.ContainsFunc(meanwhile, func(e world.Effect) bool { return touches(e, s.file.path) }) {
			content, s.file.sure = text.Unknown(), false
		}
		sh.record(s.file.sure, world.Write{Path: s.file.path, Text: content})
	}
}

// touches reports whether an effect replaces or removes what is at path.
func touches(effect world.Effect, path evidence.Path) bool {
	switch e := effect.(type) {
	case world.Maybe:
		return touches(e.Effect, path)
	case world.Write:
		return e.Path.Contains(path)
	case world.Remove:
		return e.Path.Contains(path)
	case world.Move:
		return e.From.Contains(path) || e.To.Contains(path)
	}
	return false
}
