package python

import (
	slashed "path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/recover/evidence"
	"example.com/recover/replay/world"
)

// system models the functions of os, shutil and glob.
func (in *interpreter) system(name string, a arguments) value {
	switch name {
	case "os.remove", "os.unlink":
		in.remove(a.only(), world.File, false)
	case "os.rmdir":
		if names, complete := in.disk.List(in.locate(a.only(), false)); len(names) > 0 {
			raise("OSError")
		} else if !complete {
			in.mayFail()
		}
		in.remove(a.only(), world.Folder, false)
	case "shutil.rmtree":
		args := a.bind("path ignore_errors")
		in.remove(args[0], world.Folder, in.truth(args[1]))
	case "os.rename", "os.replace", "shutil.move", "shutil.copy", "shutil.copy2", "shutil.copyfile":
		args := a.bind("src dst")
		return in.transfer(name, args[0], args[1])
	case "os.mkdir":
		in.makeFolder(a.only(), false, false)
	case "os.makedirs":
		args := a.bind("name mode exist_ok")
		in.makeFolder(args[0], true, in.truth(args[2]))
	case "os.chmod":
		args := a.bind("path mode")
		at := in.locate(args[0], true)
		in.expect(at, world.File)
		in.disk.Add(world.SetMode{Path: at, Executable: toInt(args[1])&0o100 != 0})
	case "os.chdir":
		dir := in.locate(a.only(), true)
		in.expect(dir, world.Folder)
		in.dir = dir
	case "os.getcwd":
		return in.spell(string(in.locate(str("."), true)))
	case "os.getenv", "os.environ.get":
		return in.environment(a.bind("key default")[0])
	case "os.listdir":
		return in.glob(or(a.bind("path")[0], str(".")), "*", true, func(rel string) value { return str(rel) })
	case "os.walk":
		return in.walkFolder(a.only())
	case "glob.glob", "glob.iglob":
		return in.globFunction(in.truth(a.take("recursive")), toString(a.only()))
	default:
		return nil
	}
	return none{}
}

// environment knows only the home folder, and that by the usual layouts.
func (in *interpreter) environment(name value) value {
	if home := in.recorded.Dir.Home(); home != "" && among(toString(name), "HOME USERPROFILE") {
		return in.spell(string(home))
	}
	return in.dependent()
}

func (in *interpreter) remove(name value, want world.Kind, mayBeMissing bool) {
	at := in.locate(name, false)
	if kind := in.disk.Stat(at).Kind; mayBeMissing && kind == world.Absent {
		return
	} else if !mayBeMissing || kind != world.Unknown {
		in.expect(at, want)
	}
	in.disk.Add(world.Remove{Path: at})
}

func (in *interpreter) transfer(function string, source, destination value) value {
	copying := strings.Contains(function, "copy")
	from, to := in.locate(source, copying), in.locate(destination, copying)
	if among(function, "shutil.move shutil.copy shutil.copy2") && in.disk.Stat(in.locate(destination, true)).Kind == world.Folder {
		to = in.locate(str(string(to)+"/"+slashed.Base(in.pathString(source))), copying)
		if !copying && in.disk.Stat(to).Kind > world.Absent {
			refuse("moving onto a file")
		}
	} else if strings.HasSuffix(in.pathString(destination), "/") {
		refuse("an unknown destination folder")
	}
	in.expect(from, world.Unknown)
	entry, replaces := in.disk.Stat(from), in.disk.Stat(to).Kind > world.Absent
	in.prepare(to)
	if from.Contains(to) || entry.Kind == world.Folder && (copying || replaces) || in.windows && replaces && function == "os.rename" {
		refuse("this move or copy")
	}
	if !copying {
		in.disk.Add(world.Move{From: from, To: to})
		return unknown{}
	}
	in.disk.Add(world.Write{Path: to, Text: in.disk.Read(from).Doubted(in.standing.Doubt())})
	if function != "shutil.copyfile" && entry.Executable != in.disk.Stat(to).Executable {
		in.disk.Add(world.SetMode{Path: to, Executable: entry.Executable})
	}
	return unknown{}
}

func (in *interpreter) makeFolder(name value, parents, mayExist bool) {
	at := in.locate(name, true)
	switch kind := in.disk.Stat(at).Kind; {
	case kind == world.Folder && mayExist:
		return
	case kind > world.Absent:
		raise("FileExistsError")
	case !parents:
		in.prepare(at)
	}
	in.disk.Add(world.MakeFolder{Path: at, Fresh: in.disk.Stat(at).Kind == world.Absent})
}

// test answers exists, isfile and isdir.
func (in *interpreter) test(name value, want world.Kind) value {
	if in.pathString(name) == "" {
		return boolean(false)
	}
	kind := in.disk.Stat(in.locate(name, true)).Kind
	if kind == world.Unknown {
		return unknown{}
	}
	return boolean(kind == want || want == world.Unknown && kind != world.Absent)
}

func (in *interpreter) descend(folder evidence.Path, visit func(rel string, entry world.Entry) bool) {
	in.expect(folder, world.Folder)
	if !in.disk.Descend(folder, func(rel string, entry world.Entry) bool { in.spend(20); return visit(rel, entry) }) {
		in.unlisted, in.disk.Unsure = true, true // the known files are the best guess at all of them
	}
}

// glob lists what matches below a folder. With dots, wildcards match hidden names too.
func (in *interpreter) glob(folder value, wildcard string, dots bool, item func(rel string) value) value {
	if strings.ContainsAny(wildcard, `{}\^`) || wildcard != slashed.Clean(wildcard) || strings.Contains(wildcard, "..") || in.windows && wildcard != "*" ||
		strings.HasSuffix(wildcard, "**") || !dots && strings.Contains("/"+wildcard, "/.") {
		refuse("the wildcard " + wildcard)
	}
	var found []value
	in.descend(in.locate(folder, true), func(rel string, entry world.Entry) bool {
		if !dots && strings.HasPrefix(slashed.Base(rel), ".") {
			return false
		}
		if doublestar.MatchUnvalidated(wildcard, rel) {
			found = append(found, item(rel))
		}
		deeper := strings.Contains(wildcard, "**") || strings.Count(rel, "/") < strings.Count(wildcard, "/")
		if deeper && entry.Kind == world.Link {
			refuse("a wildcard over links")
		}
		return deeper
	})
	return &list{in.inAnyOrder(found)}
}

func (in *interpreter) globFunction(recursive bool, wildcard string) value {
	if !recursive {
		wildcard = strings.ReplaceAll(wildcard, "**", "*")
	}
	plain := wildcard
	if i := strings.IndexAny(wildcard, "*?["); i >= 0 {
		plain = wildcard[:i]
	}
	prefix := plain[:strings.LastIndexByte(plain, '/')+1]
	if in.test(str(prefix+"."), world.Folder) == boolean(false) {
		return &list{}
	}
	return in.glob(str(prefix+"."), wildcard[len(prefix):], false, func(rel string) value { return str(prefix + rel) })
}

// walkFolder is os.walk. It is lazy, because scripts prune the list of folders that it gives them.
func (in *interpreter) walkFolder(top value) iterator {
	var pending []value
	current, folders := top, &list{}
	return func() value {
		if pending == nil {
			pending = []value{str(in.pathString(top))}
		}
		for _, name := range slices.Backward(folders.items) {
			pending = append(pending, in.joinPaths([]value{current, name}))
		}
		folders = (&list{})
		if len(pending) == 0 {
			return nil
		}
		current, pending = pending[len(pending)-1], pending[:len(pending)-1]
		files := &list{}
		in.descend(in.locate(current, true), func(name string, entry world.Entry) bool {
			if entry.Kind == world.Link {
				refuse("a walk over links")
			} else if entry.Kind == world.Folder {
				folders.items = append(folders.items, str(name))
			} else {
				files.items = append(files.items, str(name))
			}
			return false
		})
		folders.items, files.items = in.inAnyOrder(folders.items), in.inAnyOrder(files.items)
		return tuple{current, folders, files}
	}
}
