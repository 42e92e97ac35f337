package windows

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

const (
	unknownProgram = text.UnknownProgram
)

func (s *session) locate(name string, followLast bool) evidence.Path {
	name = strings.ReplaceAll(name, `\`, "/")
	if name == "~" || strings.HasPrefix(name, "~/") {
		return s.disk.Locate(s.Home, "."+name[1:], followLast)
	}
	return s.disk.Locate(s.Dir, name, followLast)
}

func (s *session) path(v value, followLast bool) evidence.Path {
	if !v.known() || len(v.items) != 1 {
		return ""
	}
	return s.locate(v.items[0], followLast)
}

func isWildcard(name string) bool { return strings.ContainsAny(name, "*?[") }

func matchesName(wildcard, name string) bool {
	if wildcard == "*.*" {
		return true
	}
	return doublestar.MatchUnvalidated(strings.ToLower(wildcard), strings.ToLower(name))
}

// expand turns names into files. Names on another provider's drive, such as Env:, are left out.
func (s *session) expand(names value, literal bool) value {
	found := value{class: files, partial: !names.known(), under: names.under}
	for _, name := range names.items {
		if drive, _, ok := strings.Cut(name, ":"); ok && len(drive) > 1 && !strings.ContainsAny(drive, `\/`) {
			continue
		}
		at := s.locate(name, false)
		switch wild := !literal && names.class != files && isWildcard(name); {
		case at == "" || wild && isWildcard(string(at.Dir())):
			found.partial, found.under = true, ""
		case wild:
			found.add(s.children(at.Dir(), false, func(name string, _ world.Entry) bool { return matchesName(at.Base(), name) }))
		default:
			found.items = append(found.items, string(at))
		}
	}
	return found
}

func (v *value) add(more value) {
	if more.partial && !v.partial {
		v.partial, v.under = true, more.under
	} else if more.partial && v.under != more.under {
		v.under = ""
	}
	v.items = append(v.items, more.items...)
}

func (s *session) children(folder evidence.Path, deep bool, keep func(name string, entry world.Entry) bool) value {
	found := value{class: files, under: folder}
	found.partial = !s.disk.Descend(folder, func(rel string, entry world.Entry) bool {
		if at := folder.Resolve("./" + rel); keep(at.Base(), entry) {
			found.items = append(found.items, string(at))
		}
		return deep
	})
	return found
}

// load reads a file as one string or as lines. Without unicode, 5.1 reads it in the code page unless it has a BOM.
func (s *session) load(name value, raw, unicode bool) value {
	at := s.path(name, true)
	if at == "" {
		return value{}
	}
	shown := transcript.Content{Path: at, Hidden: evidence.Form | evidence.FinalNewline | evidence.CodePage}
	if raw {
		shown.Hidden |= evidence.TrailingBlanks
	}
	v, content := value{shows: &transcript.Part{Shape: shown}}, s.disk.Read(at)
	data, whole := content.Whole()
	if !whole || !utf8.ValidString(data) {
		return v
	}
	data, signed := strings.CutPrefix(data, plaintext.BOM)
	if !signed && !unicode && s.edition != core && !plaintext.IsASCII(data) {
		content = content.Hiding(evidence.CodePage)
	}
	s.standing = text.Concat(s.standing, content).Derived("\n")
	v.class, v.items = texts, []string{data}
	if data == "" {
		v.items = nil
	} else if !raw {
		v.items = strings.Split(strings.TrimSuffix(plaintext.OnlyLF(data), "\n"), "\n")
	}
	return v
}

// storing says how text is written.
type storing struct {
	encoding string
	// wide says that 5.1 defaults to UTF-16, and bare that no line breaks are added.
	wide, bare, appends bool
}

func (s *session) store(name, content value, how storing) {
	at := s.path(name, true)
	if at == "" {
		s.Unmodelled = true
		if name.under != "" {
			s.disk.Add(world.Doubt{Path: name.under, Why: unknownProgram})
		}
		return
	}
	written, before := text.Unknown(), s.disk.Read(at)
	fresh := !how.appends || s.disk.Stat(at).Kind == world.Absent
	if _, known := content.single(); known {
		written = s.encode(content.items, how, at.Windows(), fresh)
	} else {
		s.Unmodelled = true
	}
	if !fresh && !utf8.ValidString(before.Known()) {
		written = text.Unknown() // some cmdlets adopt the file's encoding
	}
	if !fresh {
		written = text.Concat(before, written)
	}
	if s.disk.Stat(at.Dir()).Kind != world.Absent {
		s.disk.Add(world.Write{Path: at, Text: written})
	}
}

func (s *session) encode(items []string, how storing, crlf, fresh bool) text.Text {
	ending := map[bool]string{true: "\r\n", false: "\n"}[crlf]
	if how.bare || len(items) == 0 {
		ending = ""
	}
	data := strings.Join(items, ending) + ending
	var hidden evidence.Hidden
	switch encoding := strings.ToLower(how.encoding); {
	case encoding == "utf8nobom", s.edition == core && (encoding == "" || encoding == "utf8"):
	case encoding == "utf8bom", encoding == "utf8" && s.edition == desktop:
		if fresh {
			data = plaintext.BOM + data
		}
	case encoding == "utf8":
		hidden = evidence.BOM
	case encoding == "ascii", encoding == "" && !how.wide:
		if !plaintext.IsASCII(data) {
			hidden = evidence.CodePage
		}
	default:
		hidden = evidence.BOM | evidence.Encoding
	}
	return s.standing.Derived(data).Hiding(hidden)
}

type removal struct {
	// written is the target as the command spells it.
	written            string
	literal, recursive bool
}

func (s *session) remove(names value, how removal) {
	found := s.expand(names, how.literal)
	for _, item := range found.items {
		var effect world.Effect = world.Remove{Path: evidence.Path(item)}
		if inside, _ := s.disk.List(evidence.Path(item)); len(inside) > 0 && !how.recursive {
			effect = world.Maybe{Effect: effect} // it asks first
		}
		s.disk.Add(effect)
	}
	if found.partial {
		s.disk.Add(world.RemoveUnknown{Under: found.under, Target: how.written})
	}
}

type transfer struct{ moves, literal, replaces, recursive bool }

func (s *session) transfer(sources, destination value, how transfer) {
	found, target := s.expand(sources, how.literal), s.path(destination, true)
	if found.partial || target == "" {
		s.Unmodelled = true
		for _, at := range append(slices.Clone(found.items), string(target)) {
			s.disk.Add(s.doubts(at)...)
		}
	}
	for _, item := range found.items {
		from, to := evidence.Path(item), target
		if to != "" && (s.disk.Stat(to).Kind == world.Folder || len(found.items) > 1 || strings.ContainsAny(lastByte(destination.items[0]), `\/`)) {
			to = to.Resolve("./" + from.Base())
		}
		switch kind := s.disk.Stat(from).Kind; {
		case to == "" || kind == world.Absent || from.Contains(to) || !how.replaces && s.disk.Stat(to).Kind > world.Absent:
		case how.moves:
			s.disk.Add(world.Move{From: from, To: to})
		case kind == world.Folder:
			s.copyFolder(from, to, how.recursive)
		default:
			s.disk.Add(world.Write{Path: to, Text: s.disk.Read(from)})
		}
	}
}

func lastByte(s string) string { return s[max(len(s)-1, 0):] }

func (s *session) copyFolder(from, to evidence.Path, recursive bool) {
	effects := []world.Effect{world.MakeFolder{Path: to}}
	if recursive && !s.disk.Descend(from, func(rel string, entry world.Entry) bool {
		s.steps++
		if entry.Kind == world.File {
			effects = append(effects, world.Write{Path: to.Resolve("./" + rel), Text: s.disk.Read(from.Resolve("./" + rel))})
		}
		return s.steps < maxSteps
	}) {
		s.disk.Add(world.Doubt{Path: to, Why: unknownProgram})
	}
	s.disk.Add(effects...)
}

func (s *session) changeFolder(name value) {
	if at := s.path(name, true); at == "" || s.disk.Stat(at).Kind != world.Absent {
		s.Dir = at
	}
}
