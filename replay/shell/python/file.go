package python

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/pattern"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

type encoding uint8

const (
	binary encoding = iota
	utf8Plain
	utf8Signed
	asciiOnly // any encoding that the model knows only to agree with ASCII
	codePage  // the default on Windows
)

// file is an open file. What is written reaches the disk when it is closed.
type file struct {
	at       evidence.Path
	mode     byte // r, w or a
	encoding encoding
	newline  value
	// content is what was there on opening, unread what a reader has left of it, and written what a writer added.
	content text.Text
	unread  value
	written []text.Text
	size    int
	// named says that a variable holds the file. CPython closes any other as soon as it has been used.
	named, closed bool
	// updates says that it is open as r+, and uncut that it is being overwritten and has not been truncated.
	updates, uncut bool
}

func (*file) class() string { return "file" }

func (in *interpreter) parseEncoding(name value) encoding {
	if absent(name) {
		return in.stdin.encoding
	}
	switch strings.ToLower(strings.ReplaceAll(toString(name), "_", "-")) {
	case "utf-8", "utf8":
		return utf8Plain
	case "utf-8-sig":
		return utf8Signed
	case "ascii", "latin-1", "latin1", "iso-8859-1", "cp1252":
		return asciiOnly
	}
	panic(refusal("the encoding " + toString(name)))
}

// locate resolves a path that is about to be used, after closing what CPython would have closed by now.
func (in *interpreter) locate(name value, followLast bool) evidence.Path {
	spelled := in.pathString(name)
	at := in.disk.Locate(in.dir, spelled, followLast)
	in.spend(20 + len(spelled) + len(in.files))
	if at == "" {
		refuse("an unknown path")
	}
	for _, f := range slices.Clone(in.files) {
		if f.mode != 'r' && at.Contains(f.at) {
			if f.named {
				refuse("a file that is still open")
			}
			in.close(f)
		}
	}
	return at
}

// expect raises the error of a missing file, or notes that it may have been raised.
func (in *interpreter) expect(at evidence.Path, want world.Kind) {
	switch kind := in.disk.Stat(at).Kind; {
	case kind == world.Absent:
		raise("FileNotFoundError")
	case kind == world.Unknown:
		in.mayFail()
	case kind != want && want != world.Unknown && (kind != world.Link || want != world.File):
		refuse("the wrong kind of file")
	}
}

// prepare checks that a file can be made at a path.
func (in *interpreter) prepare(at evidence.Path) {
	if parent := in.disk.Stat(at.Dir()).Kind; parent == world.Absent {
		raise("FileNotFoundError")
	} else if parent == world.File || in.disk.Stat(at).Kind == world.Folder {
		refuse("the wrong kind of file")
	}
	for _, f := range in.files {
		f.closed = f.closed || f.at == at // what a reader would see next depends on its buffer
	}
}

func (in *interpreter) open(name, mode, encodingName, newline value) *file {
	letters := toString(or(mode, str("r")))
	updates := among(letters, "r+ rb+ r+b")
	if updates {
		letters = strings.Replace(letters, "+", "", 1)
	}
	access := strings.Trim(letters, "bt")
	if !among(access, "r w a") || len(letters) > 2 || !absent(newline) && !among(toString(newline), " \n \r\n") {
		refuse("the mode " + letters)
	}
	f := &file{at: in.locate(name, true), mode: access[0], newline: newline, updates: updates}
	if !strings.Contains(letters, "b") {
		f.encoding = in.parseEncoding(encodingName)
	} else if !absent(encodingName) || !absent(newline) {
		raise("ValueError")
	}
	if f.mode == 'r' {
		in.expect(f.at, world.File)
		in.read = append(in.read, f.at)
		if in.succeeded() && in.disk.Stat(f.at).Kind == world.Unknown && in.recorded.Dir.Contains(f.at) {
			in.disk.Add(world.Observe{Path: f.at, Fact: evidence.Exists{}})
		}
	} else {
		in.prepare(f.at)
	}
	if f.mode != 'w' && in.disk.Stat(f.at).Kind != world.Absent {
		f.content = in.disk.Read(f.at)
	}
	in.files = append(in.files, f)
	return f
}

// rewind turns a file that is open as r+ into one that is written anew.
func (in *interpreter) rewind(f *file, offset value) {
	if !f.updates || f.mode != 'r' || f.closed || offset != integer(0) {
		refuse("this seek")
	}
	in.prepare(f.at)
	f.mode, f.content, f.uncut, f.closed = 'w', text.Text{}, true, false
}

func (in *interpreter) close(f *file) {
	if f.uncut {
		refuse("overwriting a part of a file")
	}
	if f.mode != 'r' && !f.closed {
		added := in.encode(f, text.Concat(f.written...))
		if before, _ := f.content.Exact(); f.encoding == utf8Signed && f.written != nil {
			if f.mode == 'a' && before == "" {
				refuse("appending with a signature")
			} else if f.mode == 'w' {
				added = text.Concat(text.Exact(plaintext.BOM), added)
			}
		}
		in.spend(len(f.content.Known()) / bytesPerStep)
		in.disk.Add(world.Write{Path: f.at, Text: text.Concat(f.content, added)})
	}
	f.closed = true
	in.files = slices.DeleteFunc(in.files, func(other *file) bool { return other == f })
}

func universalNewlines(s string) string {
	return plaintext.OnlyLF(s)
}

// inherit makes all that is written from now on as unproven as source.
func (in *interpreter) inherit(source text.Text, universal bool) {
	sample := source.Derived("-\n")
	if universal && source.Hidden() == evidence.LineEndings && !strings.Contains(source.Known(), "\r") {
		sample = text.Exact("-\n").Doubted(source.Doubt())
	}
	in.standing = text.Concat(in.standing, sample).Derived("-\n")
}

func decode(data string, from encoding) string {
	if from == asciiOnly && !plaintext.IsASCII(data) || from != binary && !utf8.ValidString(data) {
		refuse("text that is not UTF-8")
	}
	if from == utf8Signed {
		return strings.TrimPrefix(data, plaintext.BOM)
	}
	return data
}

// remaining gives what has not been read yet.
func (in *interpreter) remaining(f *file) value {
	if f.mode != 'r' || f.closed {
		refuse("reading a file that is not open for it")
	}
	if f.unread != nil {
		return f.unread
	}
	universal := f.encoding != binary && absent(f.newline)
	data, whole := f.content.Whole()
	switch {
	case !whole && f.encoding == utf8Plain && !strings.Contains(data, "\r") && !f.content.IsUnknown():
		f.unread = unknown{&f.content}
	case !whole:
		f.unread = unknown{}
	case f.encoding == binary:
		f.unread = bytes(data)
	case universal:
		f.unread = str(universalNewlines(decode(data, f.encoding)))
	default:
		f.unread = str(decode(data, f.encoding))
	}
	if whole {
		in.inherit(f.content, universal)
	}
	if f.encoding == codePage && !plaintext.IsASCII(data) {
		in.inherit(f.content.Hiding(evidence.CodePage), false)
	}
	return in.sized(f.unread)
}

func (in *interpreter) readAll(f *file) value {
	rest := in.remaining(f)
	f.unread = like(rest, "")
	return rest
}

// readLine gives nil at the end.
func (in *interpreter) readLine(f *file) value {
	rest := in.remaining(f)
	s := sameKind(rest, rest)
	in.spend(1)
	if s == "" {
		return nil
	}
	ending := "\n"
	if f.newline == str("\r\n") {
		ending = "\r\n"
	}
	line, after, ended := strings.Cut(s, ending)
	if ended {
		line = s[:len(line)+len(ending)]
	}
	if i := strings.IndexByte(line, '\r'); f.newline == str("") && i >= 0 && line[i:] != "\r\n" {
		line, after = s[:i+1], s[i+1:]
	}
	f.unread = like(rest, after)
	return like(rest, line)
}

func (in *interpreter) write(f *file, v value) {
	if f.mode == 'r' || f.closed || !is[unknown](v) && is[bytes](v) != (f.encoding == binary) {
		refuse("this write")
	}
	added := asText(in.sized(v))
	f.size += len(added.Known())
	if f.size > pattern.MaxResult {
		refuse("too much text")
	}
	f.written = append(f.written, added)
}

// encode gives the bytes that written text becomes, with the standing of all that it may depend on.
func (in *interpreter) encode(f *file, written text.Text) text.Text {
	data, whole := written.Whole()
	crlf := f.newline == str("\r\n") || in.windows && f.encoding != binary && absent(f.newline)
	if !whole && crlf {
		return text.Unknown()
	} else if !whole {
		return written.Doubted(in.standing.Doubt()).Hiding(in.standing.Hidden())
	}
	decode(data, f.encoding)
	if crlf {
		data = strings.ReplaceAll(data, "\n", "\r\n")
	}
	encoded := text.Concat(in.standing, written).Derived(data)
	if f.encoding == codePage && !plaintext.IsASCII(data) {
		encoded = encoded.Hiding(evidence.CodePage)
	}
	return encoded
}

func (in *interpreter) fileMethod(f *file, name string, a arguments) value {
	if among(name, "read readline readlines close truncate") {
		a.bind("")
	}
	switch name {
	case "read":
		return in.readAll(f)
	case "readline":
		return or(in.readLine(f), like(f.unread, ""))
	case "readlines":
		if is[unknown](in.remaining(f)) {
			return unknown{}
		}
		return &list{in.collect(f)}
	case "write":
		in.write(f, a.only())
		if is[unknown](a.only()) {
			return unknown{}
		}
		return integer(in.length(a.only()))
	case "writelines":
		for _, line := range in.lines(a.only()) {
			in.write(f, line)
		}
	case "seek":
		in.rewind(f, a.only())
		return integer(0)
	case "truncate":
		if !f.uncut {
			refuse("this truncation")
		}
		f.uncut = false
		return unknown{}
	case "close":
		in.close(f)
	default:
		return nil
	}
	return none{}
}

func (in *interpreter) lines(v value) []value {
	if is[unknown](v) {
		return []value{v}
	}
	return in.collect(v)
}

// emit writes to a file or to a standard stream.
func (in *interpreter) emit(to, v value) value {
	switch stream, _ := to.(native); {
	case stream.name == "sys.stderr":
	case to != nil && stream.name != "sys.stdout":
		in.write(as[*file](to), v)
	case is[unknown](v) || in.stdout.Len() > pattern.MaxResult:
		in.stdoutLost = true
	default:
		in.stdout.WriteString(toString(in.sized(v)))
	}
	return none{}
}
