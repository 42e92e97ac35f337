package python

import (
	slashed "path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/world"
)

// pathString gives a str or path with forward slashes.
func (in *interpreter) pathString(v value) string {
	if p, ok := v.(path); ok {
		return string(p)
	}
	if in.windows {
		return strings.ReplaceAll(toString(v), `\`, "/")
	}
	return toString(v)
}

// spell writes a path as the recording system does.
func (in *interpreter) spell(name string) str {
	if in.windows {
		return str(strings.ReplaceAll(name, "/", `\`))
	}
	return str(name)
}

func (in *interpreter) isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || in.windows && evidence.ParsePath(name) != ""
}

func (in *interpreter) joinPaths(parts []value) str {
	var joined str
	for _, part := range parts {
		name := as[str](in.toStr(part))
		if in.isAbsolute(in.pathString(part)) {
			joined = ""
		} else if joined != "" && !strings.HasSuffix(in.pathString(joined), "/") {
			joined += in.spell("/")
		}
		joined = in.sized(joined + name).(str)
	}
	return joined
}

func (in *interpreter) newPath(parts ...value) path {
	joined := in.pathString(in.joinPaths(parts))
	if strings.HasPrefix(joined, "//") {
		refuse("a network path")
	}
	names := slices.DeleteFunc(strings.Split(joined, "/"), func(name string) bool { return name == "" || name == "." })
	if strings.HasPrefix(joined, "/") {
		return path("/" + strings.Join(names, "/"))
	}
	if len(names) == 1 && in.isAbsolute(joined) {
		return path(names[0] + "/")
	}
	return path(or(nonEmpty(strings.Join(names, "/")), str(".")).(str))
}

func nonEmpty(s string) value {
	if s == "" {
		return nil
	}
	return str(s)
}

// splitExtension cuts at the last dot that does not lead the file's name.
func splitExtension(name string) (stem, extension string) {
	extension = slashed.Ext(strings.TrimLeft(name[strings.LastIndexAny(name, `/\`)+1:], "."))
	return name[:len(name)-len(extension)], extension
}

func (in *interpreter) osPath(name string, a arguments) value {
	if name == "join" {
		return in.joinPaths(a.rest())
	}
	spelled, forward := toString(in.toStr(a.only())), in.pathString(a.only())
	base := strings.LastIndexByte(forward, '/') + 1
	switch name {
	case "exists", "isfile", "isdir":
		return in.test(a.only(), map[string]world.Kind{"isfile": world.File, "isdir": world.Folder}[name])
	case "basename":
		return str(spelled[base:])
	case "dirname":
		if end := len(strings.TrimRight(forward[:base], "/")); end > 0 && forward[end-1] != ':' {
			base = end
		}
		return str(spelled[:base])
	case "splitext":
		stem, extension := splitExtension(spelled)
		return tuple{str(stem), str(extension)}
	case "abspath":
		return in.spell(string(in.locate(str("."), true).Resolve(forward)))
	case "realpath":
		return in.spell(string(in.locate(a.only(), true)))
	case "expanduser":
		if forward == "~" || strings.HasPrefix(forward, "~/") {
			return as[str](in.environment(str("HOME"))) + str(spelled[1:])
		} else if !strings.HasPrefix(forward, "~") {
			return str(spelled)
		}
	}
	return nil
}

func (in *interpreter) pathProperty(p path, property string) value {
	folder, name := slashed.Split(string(p))
	if name == "." {
		name = ""
	}
	stem, suffix := splitExtension(name)
	if among(property, "stem suffix") && (suffix == "." || strings.HasPrefix(name, "..")) {
		refuse("versions differ on the suffix of " + name)
	}
	switch property {
	case "name":
		return str(name)
	case "stem":
		return str(stem)
	case "suffix":
		return str(suffix)
	case "parent":
		return in.newPath(str(folder))
	case "parts":
		if !in.isAbsolute(string(p)) && p != "." {
			return tuple(listOf(str(""), strings.Split(string(p), "/")).items)
		}
	}
	return nil
}

func (in *interpreter) pathMethod(p path, name string, a arguments) value {
	below := func(rel string) value { return in.newPath(p, str(rel)) }
	switch name {
	case "open", "read_text", "read_bytes", "write_text", "write_bytes", "touch":
		return in.pathFile(p, name, a)
	case "exists", "is_file", "is_dir":
		return in.osPath(strings.ReplaceAll(name, "_", ""), positional(p))
	case "unlink":
		in.remove(p, world.File, in.truth(a.bind("missing_ok")[0]))
	case "rmdir":
		return in.system("os.rmdir", positional(p))
	case "chmod":
		return in.system("os.chmod", positional(p, a.only()))
	case "mkdir":
		args := a.bind("mode parents exist_ok")
		in.makeFolder(p, in.truth(args[1]), in.truth(args[2]))
	case "rename", "replace":
		in.transfer("os."+name, p, a.only())
		return in.newPath(a.only())
	case "joinpath":
		return in.newPath(append([]value{p}, a.rest()...)...)
	case "with_name":
		return in.newPath(in.pathProperty(p, "parent"), a.only())
	case "with_suffix":
		return in.newPath(in.pathProperty(p, "parent"), in.binary("+", in.pathProperty(p, "stem"), a.only()))
	case "resolve":
		return path(in.locate(p, true))
	case "expanduser":
		return in.newPath(as[str](in.osPath(name, positional(p))))
	case "as_posix":
		return str(p)
	case "relative_to":
		if rel, ok := strings.CutPrefix(string(p), string(in.newPath(a.only()))+"/"); ok {
			return path(rel)
		}
		return nil
	case "iterdir":
		return in.iterate(in.glob(p, "*", true, below))
	case "glob":
		return in.iterate(in.glob(p, toString(a.only()), true, below))
	case "rglob":
		return in.iterate(in.glob(p, "**/"+toString(a.only()), true, below))
	default:
		return nil
	}
	return none{}
}

func (in *interpreter) pathFile(p path, name string, a arguments) value {
	a.take("errors") // it has no effect on valid text, and any other is refused
	var f *file
	var result value = none{}
	switch name {
	case "open":
		a.positional = append([]value{p}, a.positional...)
		return in.library("open", a)
	case "read_text":
		f = in.open(p, nil, a.bind("encoding")[0], nil)
		result = in.readAll(f)
	case "read_bytes":
		f = in.open(p, str("rb"), nil, nil)
		result = in.readAll(f)
	case "write_text":
		args := a.bind("data encoding errors newline")
		f = in.open(p, str("w"), args[1], args[3])
		result = in.fileMethod(f, "write", positional(args[0]))
	case "write_bytes":
		f = in.open(p, str("wb"), nil, nil)
		result = in.fileMethod(f, "write", a)
	default:
		a.bind("")
		f = in.open(p, str("ab"), nil, nil)
	}
	in.close(f)
	return result
}
