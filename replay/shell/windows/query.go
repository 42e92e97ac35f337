package windows

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/world"
)

// query models the cmdlets that change nothing themselves.
func (s *session) query(c invocation, input value) value {
	name := c.values["path"]
	switch c.name {
	case "Get-Content":
		return s.getContent(c)
	case "Write-Output":
		return c.values["value"]
	case "Get-Location":
		return value{class: files, items: []string{string(s.Dir)}, partial: s.Dir == ""}
	case "Get-Item", "Resolve-Path":
		return s.expand(name, c.has("literalpath"))
	case "Get-ChildItem":
		return s.getChildItem(c)
	case "Test-Path":
		if at := s.path(name, true); at != "" && !isWildcard(string(at)) && s.disk.Stat(at).Kind != world.Unknown {
			return truthValue(s.disk.Stat(at).Kind != world.Absent)
		}
	case "Join-Path":
		if child, known := c.values["childpath"].single(); known && name.known() && len(name.items) == 1 {
			return textValue(strings.TrimRight(name.items[0], `\/`) + `\` + strings.TrimLeft(child, `\/`))
		}
	case "Select-Object":
		if !c.has("property") && !(c.has("last") && (c.has("first") || c.has("skip"))) {
			return c.cut(input, "first", "last")
		}
	case "Where-Object", "ForEach-Object":
		return s.apply(c, input)
	}
	return value{under: input.under}
}

// cut keeps the items that -Skip and the parameters for the head and the tail ask for.
func (c invocation) cut(v value, head, tail string) value {
	skip, count := 0, transcript.End
	for _, name := range []string{"skip", head, tail} {
		switch n, known := c.values[name].integer(); {
		case !c.has(name):
		case !known || n < 0:
			return value{}
		case name == "skip":
			skip = n
		case name == head:
			count = n
		default:
			count = -n
		}
	}
	if skip == 0 && count == transcript.End {
		return v
	}
	return v.window(skip, count)
}

func (s *session) getContent(c invocation) value {
	if !c.has("literalpath") && isWildcard(c.word("path")) || c.has("encoding") && !among(c.word("encoding"), "utf8 utf8nobom") {
		return value{}
	}
	v := s.load(c.values["path"], c.has("raw"), c.has("encoding"))
	if v.shows != nil && c.has("erroraction") {
		content := v.shows.Shape.(transcript.Content)
		content.Muted = true
		v.shows.Shape = content
	}
	return c.cut(v, "totalcount", "tail")
}

func (s *session) getChildItem(c invocation) value {
	names := c.values["path"]
	if !c.has("path") {
		names = textValue(".")
	}
	found := value{class: files, partial: !names.known()}
	for _, name := range names.items {
		folder, wildcard := s.locate(name, true), "*"
		if isWildcard(folder.Base()) || s.disk.Stat(folder).Kind == world.File {
			folder, wildcard = folder.Dir(), folder.Base()
		}
		if folder == "" || isWildcard(string(folder)) {
			return value{}
		}
		found.add(s.children(folder, c.has("recurse"), func(name string, entry world.Entry) bool {
			matches := func(wildcard string) bool { return matchesName(wildcard, name) }
			return matches(wildcard) && matches(cmp.Or(c.word("filter"), "*")) && !slices.ContainsFunc(c.values["exclude"].items, matches) &&
				(!c.has("include") || slices.ContainsFunc(c.values["include"].items, matches)) &&
				!c.has(map[bool]string{true: "file", false: "directory"}[entry.Kind == world.Folder]) && (name != ".git" || c.has("force"))
		}))
		found.under = cmp.Or(found.under, folder)
	}
	if c.has("name") || c.has("include") && !c.has("recurse") { // -Include then depends on the edition
		return value{under: found.under}
	}
	return found
}

// apply runs the block of Where-Object or ForEach-Object on each item.
func (s *session) apply(c invocation, input value) value {
	body := c.nodes["process"]
	if body == nil || body.kind != block {
		return value{under: input.under}
	}
	result := value{class: max(input.class, texts)}
	s.each("_", input, func() {
		item, v := s.variables["_"], s.collect(body)
		if keep, known := v.truth(); c.name == "ForEach-Object" {
			result = result.then(v)
		} else if !known {
			result = value{}
		} else if keep {
			result = result.then(item)
		}
	})
	if !result.known() || !input.known() {
		return value{under: input.under}
	}
	return result
}
