package patch

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

const root evidence.Path = "/w"

// files is a disk that holds nothing else, by paths relative to root.
type files map[string]text.Text

func exactFiles(contents map[string]string) files {
	disk := files{}
	for name, content := range contents {
		disk[name] = text.Exact(content)
	}
	return disk
}

func relative(path evidence.Path) string {
	name, _ := root.Rel(path)
	return name
}

func (f files) Stat(path evidence.Path) world.Entry {
	if _, ok := f[relative(path)]; ok {
		return world.Entry{Kind: world.File}
	}
	for name := range f {
		if strings.HasPrefix(name, relative(path)+"/") {
			return world.Entry{Kind: world.Folder}
		}
	}
	return world.Entry{Kind: world.Absent}
}

func (f files) Read(path evidence.Path) text.Text   { return f[relative(path)] }
func (f files) List(evidence.Path) ([]string, bool) { return nil, false }

// apply carries effects out, and returns the fragments among them.
func (f files) apply(effects []world.Effect) (fragments []string) {
	for _, effect := range effects {
		switch e := effect.(type) {
		case world.Write:
			f[relative(e.Path)] = e.Text
		case world.Remove:
			delete(f, relative(e.Path))
		case world.Move:
			f[relative(e.To)] = f[relative(e.From)]
			delete(f, relative(e.From))
		case world.Fragment:
			fragments = append(fragments, e.Text.Known())
		}
	}
	return fragments
}

// contents gives each file's known text, after a "?" if it is not proven.
func (f files) contents() map[string]string {
	contents := map[string]string{}
	for name, t := range f {
		contents[name] = describe(t)
	}
	return contents
}

func describe(t text.Text) string {
	content, exact := t.Exact()
	if !exact {
		return "?" + content
	}
	return content
}
