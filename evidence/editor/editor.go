// Package editor reads the local history of VS Code and the editors made from it: a copy of a file for each save.
package editor

import (
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// Reader implements evidence.Reader.
type Reader struct{}

func (Reader) Agent() string { return "editor" }
func (Reader) Revision() int { return 1 }

// Stores lists the places of every system, since a copied home may come from any.
func (Reader) Stores(user evidence.User) []evidence.Store {
	var folders []string
	for _, parent := range []string{
		toolcall.Folder(user, "XDG_CONFIG_HOME", ".config"),
		toolcall.Folder(user, "APPDATA", "AppData/Roaming"),
		toolcall.Folder(user, "VSCODE_APPDATA", "Library/Application Support"),
	} {
		for _, app := range []string{"Code", "Code - Insiders", "Code - OSS", "VSCodium", "Cursor", "Windsurf"} {
			folders = append(folders, path.Join(parent, app))
		}
	}
	for _, app := range []string{"vscode", "vscodium", "cursor", "windsurf"} {
		folders = append(folders, path.Join(user.Home, "."+app+"-server/data"))
	}
	if user.Getenv("VSCODE_PORTABLE") != "" {
		folders = append(folders, path.Join(toolcall.Folder(user, "VSCODE_PORTABLE", ""), "user-data"))
	}
	stores := make([]evidence.Store, len(folders))
	for i, folder := range folders {
		stores[i] = evidence.Store{Dir: path.Join(folder, "User/History"), Files: []string{"*/*"}}
	}
	return stores
}

// Each file has a folder of saved copies, and a list of them there.
const (
	copies = "History/*/*"
	list   = "entries.json"
)

func (Reader) SideName(file string) (string, bool) {
	name, ok := toolcall.Tail(file, "User/"+copies)
	return name, ok && path.Base(file) != list
}

func (Reader) Claim(head []byte) evidence.Framing {
	if first := jsontree.Head(head); first.Get("version").Exists() && first.Get("resource").IsString() && first.Get("entries").Exists() {
		return evidence.Document
	}
	return evidence.NotMine
}

func (Reader) Begin(file string, _ evidence.SideFiles) evidence.Setting {
	return evidence.Setting{Session: path.Base(path.Dir(file))}
}

// Admit keeps out the saved copies of the editor's own settings, and of the settings and logins in a home's hidden folders.
func (Reader) Admit(_ string, sibling func(name string) ([]byte, bool)) bool {
	entries, _ := sibling(list)
	file := resourcePath(jsontree.Head(entries).Get("resource").String())
	below, inHome := file.Home().Rel(file)
	folder, _, _ := strings.Cut(strings.ToLower(below), "/")
	private := strings.HasPrefix(folder, ".") || folder == "appdata" || strings.HasPrefix(below, "Library/Application Support/")
	return file != "" && !(inHome && private && !strings.Contains(below, "worktree"))
}

// resourcePath is the file that a URI names, on the machine where it lies.
func resourcePath(uri string) evidence.Path {
	if remote, ok := strings.CutPrefix(uri, "vscode-remote://"); ok {
		_, file, _ := strings.Cut(remote, "/")
		uri = "file:///" + file
	}
	if !strings.HasPrefix(uri, "file://") {
		return ""
	}
	return evidence.ParsePath(uri)
}

func (Reader) Index(data []byte, index *evidence.Index) error {
	history, err := jsontree.Parse(data)
	if err != nil {
		return err
	}
	file, saves := resourcePath(history.Get("resource").String()), slices.Collect(history.Get("entries").All())
	for _, save := range slices.Backward(saves) {
		saved := evidence.Time(save.Get("timestamp").Int())
		if file == "" || saved <= 0 {
			continue
		}
		// A save soon after another takes its place and its name, so the later entry outranks it.
		entry := evidence.Entry{Role: evidence.Dated, Key: string(file), Time: saved, Rank: int(saved / 1000), Paths: []evidence.Path{file}}
		entry.Identity = "save " + string(file) + " " + save.Get("id").String()
		entry.From, entry.To = save.Span()
		index.Entries = append(index.Entries, entry)
		if source := save.Get("source"); source.Is("moved.source") || source.Is("renamed.source") {
			break // the earlier saves were made under another name
		}
	}
	slices.Reverse(index.Entries)
	return nil
}

func (Reader) Decode(parts []evidence.Part, side evidence.SideFiles, event *evidence.Event) error {
	save, err := jsontree.Parse(parts[0].Data)
	if err != nil {
		return err
	}
	var fact evidence.Fact = evidence.Exists{}
	if content, ok := side("User/History/" + parts[0].Setting.Session + "/" + save.Get("id").String()); ok {
		fact = evidence.WholeView(string(content), 0)
	}
	event.Tool, event.Outcome, event.Actions = "save", evidence.Success, toolcall.Observe(evidence.Path(parts[0].Key), fact)
	return nil
}
