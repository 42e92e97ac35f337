package claude

import (
	"bytes"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rawjson"
	"example.com/recover/evidence/rendered"
)

// decodeAlone decodes an entry that belongs to no call.
func (c *call) decodeAlone(part evidence.Part) error {
	key, path, _ := strings.Cut(part.Key, " ")
	c.event.Tool = key
	return rawjson.Walk(part.Data, func(w *rawjson.Walker) {
		switch key {
		case backupKey:
			c.decodeBackup(evidence.Path(path), w)
		case branchKey:
			c.add(evidence.Head{Dir: c.setting.Dir, Branch: w.String()})
		case modeKey:
			c.add(evidence.Context{Kind: evidence.Approval, Name: w.String()})
		case promptKey:
			c.add(evidence.Context{Kind: evidence.Prompt, Text: promptOf(w)})
		case typedKey:
			c.add(evidence.Run{Shell: c.shell(), Script: element(promptOf(w), "bash-input"), Dir: c.setting.Dir})
		case hookKey:
			c.decodeHook(w, part.Role == evidence.Note)
		case changedKey, fileKey:
			c.decodeAttachedFile(w, key == changedKey)
		default:
			c.add(evidence.Opaque{Text: string(part.Data)})
		}
	})
}

// promptOf reads a message's content, or the attachment that holds a queued prompt.
func promptOf(w *rawjson.Walker) string {
	if w.Kind() != '{' {
		return rawjson.Text(w.Raw())
	}
	var r row
	r.readDetail(w)
	return rawjson.Text(r.detail.rawPrompt)
}

func (c *call) decodeAttachedFile(w *rawjson.Walker, changed bool) {
	var path evidence.Path
	var snippet string
	var read report
	truncated := false
	for name := range w.Object() {
		switch string(name) {
		case "filename":
			path = c.resolve(w.String())
		case "snippet":
			snippet = w.String()
		case "truncated":
			truncated = w.Bool()
		case "content":
			for name := range w.Object() {
				read.readMember(name, w)
			}
		}
	}
	if changed {
		c.observe(path, evidence.Changed{Reread: true})
		c.observeSnippet(path, snippet)
		return
	}
	read.file.capped = read.file.capped || truncated
	c.observe(path, read.file.fact(c.version))
}

// observeSnippet reads the numbered lines around an outside change.
func (c *call) observeSnippet(path evidence.Path, snippet string) {
	views := rendered.Numbered(snippet, c.version.readHides(), "\t", "→")
	if !c.version.from(current) {
		views = views[:min(len(views), 1)] // later stretches may be numbered as they were before the change
	}
	_, _, cut := cutLines.Around(snippet)
	for i, view := range views {
		if i == len(views)-1 && cut {
			view.Text = withoutLastLine(view.Text)
		} else if i == len(views)-1 {
			view = openEnded(view)
		}
		c.observe(path, view)
	}
}

func (c *call) decodeHook(w *rawjson.Walker, rewrites bool) {
	var r row
	if w.Kind() == '{' {
		r.readDetail(w)
	} else {
		r.detail.hookEvent, r.detail.command, _ = hookOfNotice(w.Raw())
	}
	c.add(evidence.Context{Kind: evidence.Hook, Name: r.detail.hookEvent, Text: r.detail.command})
	if rewrites {
		c.add(evidence.Run{Shell: evidence.Bash, Script: r.detail.command, Dir: c.setting.Dir})
	}
}

// hookOfNotice reads the line by which version 1.0 reports a hook: its event in bold, then its command in brackets.
func hookOfNotice(raw []byte) (event, command string, ok bool) {
	if !bytes.HasPrefix(raw, []byte(`"\u001b[1m`)) {
		return "", "", false
	}
	event, rest, _ := strings.Cut(rawjson.Unquote(raw)[len("\x1b[1m"):], "\x1b[22m [")
	event, _, _ = strings.Cut(event, ":")
	command, _, ok = strings.Cut(rest, "] completed")
	if !ok {
		command, _, ok = strings.Cut(rest, "] failed")
	}
	return event, command, ok
}

// mayRewrite reports whether a hook's command reads like a formatter's or a fixer's. An option such as --format does not.
func mayRewrite(command string) bool {
	for argument := range strings.FieldsSeq(strings.ToLower(command)) {
		for word := range strings.FieldsFuncSeq(argument, func(r rune) bool { return r < 'a' || r > 'z' }) {
			formats := strings.HasSuffix(word, "fmt") || strings.HasSuffix(word, "format") || strings.HasPrefix(word, "format")
			if formats && argument[0] != '-' || slices.Contains(fixers, word) {
				return true
			}
		}
	}
	return false
}

var fixers = []string{"fix", "autofix", "prettier", "black", "isort", "biome", "goimports", "gofumpt", "rubocop", "pint", "spotless"}
