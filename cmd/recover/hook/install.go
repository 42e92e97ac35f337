package hook

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"mvdan.cc/sh/v3/syntax"
)

// Change is an edit of one agent's settings.
type Change struct {
	Agent   string `json:"agent"`
	File    string `json:"file"`
	Changed bool   `json:"changed"`
	// Command is the hook that is installed.
	Command string `json:"command,omitempty"`
	// Backup holds the file as it was, once the change is applied.
	Backup string `json:"backup,omitempty"`

	before, after []byte
}

// group is the hook as all three harnesses spell it.
type group struct {
	Matcher string    `json:"matcher"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// failClosed turns every failure, such as a program that has gone, into the one status that blocks.
const failClosed = " || exit 2"

func (h Harness) commandLine(program string) (string, error) {
	if runtime.GOOS == "windows" {
		// The harnesses start hooks through three different shells there, which share no way of quoting.
		program = filepath.ToSlash(program)
		if strings.ContainsAny(program, " &()'$%;,`^") {
			return "", fmt.Errorf("move %s to a path with no spaces or shell characters, and install from there", program)
		}
		return program + " guard hook " + h.Name, nil
	}
	quoted, err := syntax.Quote(program, syntax.LangPOSIX)
	return quoted + " guard hook " + h.Name + failClosed, err
}

func (h Harness) matcher() string { return "^(" + strings.Join(h.tools, "|") + ")$" }

// installed finds the hook, whichever copy of the program it names. It gives the nodes from the top down to it.
func (h Harness) installed(d *document) []*node {
	hooks := d.top.at("hooks")
	for _, g := range hooks.at(h.event).children {
		for _, entry := range g.at("hooks").children {
			if strings.HasSuffix(strings.TrimSuffix(entry.at("command").text, failClosed), " guard hook "+h.Name) {
				return []*node{d.top, hooks, hooks.at(h.event), g, g.at("hooks"), entry}
			}
		}
	}
	return nil
}

// Install plans to make program the user's hook. Nothing is written before Apply.
func (h Harness) Install(program string) (*Change, error) {
	command, err := h.commandLine(program)
	if err != nil {
		return nil, err
	}
	change, err := h.plan(func(d *document) ([]byte, error) { return h.with(d, command) })
	if err == nil {
		change.Command = command
	}
	return change, err
}

// Uninstall plans to take the hook out.
func (h Harness) Uninstall() (*Change, error) {
	return h.plan(func(d *document) ([]byte, error) {
		d, err := h.without(d)
		if err != nil {
			return nil, err
		}
		return d.data, nil
	})
}

// readSettings takes a missing or blank file for an empty object.
func readSettings(file string) (data []byte, d *document, err error) {
	if data, err = readOptional(file); err != nil {
		return nil, nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		d, err = parseDocument([]byte("{}\n"))
	} else if d, err = parseDocument(data); err != nil {
		err = fmt.Errorf("%s cannot be read: %w", file, err)
	}
	return data, d, err
}

func (h Harness) plan(edit func(*document) ([]byte, error)) (*Change, error) {
	file, err := h.settingsFile()
	if err != nil {
		return nil, err
	}
	before, d, err := readSettings(file)
	if err != nil {
		return nil, err
	}
	after, err := edit(d)
	if err == nil {
		_, err = parseDocument(after)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be edited: %w", file, err)
	}
	return &Change{Agent: h.Name, File: file, Changed: !bytes.Equal(after, d.data), before: before, after: after}, nil
}

// without removes the hook, and the lists and objects that held nothing else.
func (h Harness) without(d *document) (*document, error) {
	for path := h.installed(d); path != nil; path = h.installed(d) {
		last := len(path) - 1
		for last > 1 && (len(path[last-1].children) == 1 || path[last].name == "hooks") {
			last--
		}
		var err error
		if d, err = parseDocument(d.remove(path[last-1], path[last])); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// with adds the hook after the others, whose positions Codex keeps its trust by.
func (h Harness) with(d *document, command string) ([]byte, error) {
	if path := h.installed(d); path != nil && path[5].at("command").text == command && path[3].at("matcher").text == h.matcher() {
		return d.data, nil
	}
	d, err := h.without(d)
	if err != nil {
		return nil, err
	}
	value, err := json.Marshal(group{h.matcher(), []handler{{"command", command, h.timeout}}})
	if err != nil {
		return nil, err
	}
	switch hooks, list := d.top.at("hooks"), d.top.at("hooks", h.event); {
	case list.kind == '[':
		return d.add(list, "", value)
	case list.kind == 0 && hooks.kind == '{':
		return d.add(hooks, h.event, jsontext.Value("["+string(value)+"]"))
	case hooks.kind == 0:
		return d.add(d.top, "hooks", jsontext.Value(`{"`+h.event+`":[`+string(value)+"]}"))
	}
	return nil, fmt.Errorf(`"hooks" is not an object with a list under %q`, h.event)
}

// Apply saves a backup and then replaces the file, keeping its mode and any link to it.
func (c *Change) Apply() error {
	if !c.Changed {
		return nil
	}
	target, mode := c.File, fs.FileMode(0o600)
	if exists(c.File) {
		info, err := os.Stat(c.File)
		if err == nil {
			target, err = filepath.EvalSymlinks(c.File)
		}
		if err == nil {
			c.Backup, err = writeNew(c.File+".backup-", c.before, 0o600)
		}
		if err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	staged, err := writeNew(target+".new-", c.after, mode)
	if err != nil {
		return err
	}
	if now, err := readOptional(c.File); err != nil || !bytes.Equal(now, c.before) {
		return errors.Join(fmt.Errorf("%s changed meanwhile; try again", c.File), os.Remove(staged))
	}
	return os.Rename(staged, target)
}

// writeNew writes a file under the first free name that is prefix and a number.
func writeNew(prefix string, data []byte, mode fs.FileMode) (string, error) {
	for n := 1; ; n++ {
		file, err := os.OpenFile(fmt.Sprint(prefix, n), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.Write(data)
		if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
			return "", errors.Join(err, os.Remove(file.Name()))
		}
		return file.Name(), nil
	}
}
