package stores

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/recover/evidence"
)

const (
	zipMagic     = "PK\x03\x04"
	tarMagic     = "ustar"
	tarMagicSpot = 257
	// maxHeld bounds the memory for members of a tar archive that are read out of turn.
	maxHeld = 32 << 20
)

// listArchive lists the regular files of a zip or tar archive. An archive that breaks off gives those before the break.
func (f *Found) listArchive(archive File) (members []File, isArchive bool, err error) {
	stream, err := openUnwrapped(archive)
	if err != nil {
		return nil, false, err
	}
	head, _ := stream.Peek(tarMagicSpot + len(tarMagic))
	isZip, isTar := bytes.HasPrefix(head, []byte(zipMagic)), string(head[min(len(head), tarMagicSpot):]) == tarMagic
	stream.Close()
	switch {
	case isZip:
		members, err = f.listZip(archive)
	case isTar:
		members, err = f.listTar(archive)
	}
	if err != nil && len(members) > 0 && f.ctx.Err() == nil {
		f.Skipped = append(f.Skipped, Skip(archive.Origin, fmt.Errorf("the rest of the archive: %w", err)))
		err = nil
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", archive.Origin, err)
	}
	return members, isZip || isTar, err
}

func memberOf(archive File, name string, info fs.FileInfo) File {
	return File{Origin: archive.Origin + path.Clean("/"+name), Info: info, Stamp: archive.Stamp}
}

func (f *Found) listZip(archive File) (members []File, err error) {
	zipped, err := zip.OpenReader(archive.Origin)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names are never used to write
		return nil, err
	}
	f.open = append(f.open, zipped)
	for _, entry := range zipped.File {
		if !entry.Mode().IsRegular() {
			continue
		}
		name := strings.ReplaceAll(entry.Name, `\`, "/")
		member := memberOf(archive, name, entry.FileInfo())
		member.Open = func() (io.ReadCloser, error) {
			if expandsTooFar(int64(entry.CompressedSize64), int64(entry.UncompressedSize64)) {
				return nil, ErrExpansion
			}
			return entry.Open()
		}
		member.Sibling = func(sibling string) ([]byte, bool) {
			file, err := zipped.Open(path.Join(path.Dir(path.Clean("/"+name)), sibling)[1:])
			if err != nil {
				return nil, false
			}
			return readSibling(file)
		}
		members = append(members, member)
	}
	return members, nil
}

// tarCursor walks a tar archive forwards, and starts over for a member behind it.
type tarCursor struct {
	archive File
	stream  *Stream
	reader  *tar.Reader
	// passed counts the headers read.
	passed int
	// linked has the members that others link to, with their content once it was read. room is what more may be held.
	linked map[int][]byte
	room   int64
}

func (c *tarCursor) open(member int) (io.ReadCloser, error) {
	content, isLinked := c.linked[member]
	if content == nil {
		header, err := c.seek(member)
		if err != nil || !isLinked || header.Size > c.room {
			return io.NopCloser(c.reader), err
		}
		if content, err = io.ReadAll(c.reader); err != nil {
			return nil, err
		}
		c.linked[member], c.room = content, c.room-header.Size
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

func (c *tarCursor) seek(member int) (header *tar.Header, err error) {
	if c.stream == nil || member < c.passed {
		c.Close()
		if c.stream, err = openUnwrapped(c.archive); err != nil {
			return nil, err
		}
		c.reader, c.passed = tar.NewReader(c.stream), 0
	}
	for ; c.passed <= member; c.passed++ {
		if header, err = c.reader.Next(); err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, err
		}
	}
	return header, nil
}

func (c *tarCursor) Close() error {
	if c.stream == nil {
		return nil
	}
	return c.stream.Close()
}

func (f *Found) listTar(archive File) (members []File, err error) {
	cursor := &tarCursor{archive: archive, linked: map[int][]byte{}, room: maxHeld}
	f.open = append(f.open, cursor)
	held := map[string][]byte{}
	type original struct {
		number int
		info   fs.FileInfo
	}
	originals := map[string]original{}
	for number := 0; f.ctx.Err() == nil; number++ {
		header, err := cursor.seek(number)
		if err == io.EOF {
			break
		} else if err != nil {
			return members, err
		}
		member := memberOf(archive, header.Name, header.FileInfo())
		content, known := originals[path.Clean("/"+header.Linkname)]
		if header.Typeflag == tar.TypeLink && known { // a forked session's backups are hard links
			cursor.linked[content.number] = nil
		} else if content = (original{number, member.Info}); header.Typeflag != tar.TypeReg {
			continue
		}
		originals[path.Clean("/"+header.Name)] = content
		member.Info, member.Open = content.info, func() (io.ReadCloser, error) { return cursor.open(content.number) }
		if header.Size <= min(cursor.room, maxSibling) && f.screens(member.Origin) {
			held[member.Origin], _ = readSibling(io.NopCloser(cursor.reader))
			cursor.room -= header.Size
		}
		member.Serial, member.Sibling = true, func(name string) ([]byte, bool) {
			content, ok := held[path.Join(path.Dir(member.Origin), name)]
			return content, ok
		}
		members = append(members, member)
	}
	return members, f.ctx.Err()
}

// screens reports whether a Screener may ask for the file as a sibling.
func (f *Found) screens(origin string) bool {
	return path.Ext(origin) == ".json" && slices.ContainsFunc(f.layout, func(p place) bool {
		_, screener := p.reader.(evidence.Screener)
		return screener && slices.ContainsFunc(p.Files, func(pattern string) bool {
			return doublestar.MatchUnvalidated("**/"+pattern, origin[1:])
		})
	})
}

// addMembers treats an archive as addAll treats a folder.
func (f *Found) addMembers(top string, members []File) {
	homes := map[string]bool{}
	wholes := map[string]*File{} // databases and git folders
	for i := range members {
		member := &members[i]
		if home, gitDir := f.locate(top, member); gitDir != "" {
			if wholes[gitDir] == nil {
				wholes[gitDir] = &File{Origin: gitDir, Kind: GitDir, Info: member.Info, Reader: member.Reader, Serial: member.Serial}
			}
			wholes[gitDir].addMember(*member)
			homes[home] = true
		} else if member.Reader != nil {
			homes[home] = true
		} else {
			f.spotDatabase(member)
		}
		if member.Kind == Database {
			wholes[member.Origin] = member
		}
	}
	for _, member := range members {
		if name, isLog := strings.CutSuffix(member.Origin, logSuffix); isLog && wholes[name] != nil {
			wholes[name].addMember(member)
		}
	}
	for _, member := range members {
		if member.Kind == GitDir {
			f.add(*wholes[member.Origin[:strings.LastIndex(member.Origin, objectsFolder)]])
		} else if member.Reader != nil || isLoose(top, member.Origin, homes) {
			f.add(member)
		}
	}
}

// locate sets the kind and reader of a member that a store's pattern matches, and gives the home around that store.
func (f *Found) locate(top string, member *File) (home, gitDir string) {
	name := member.Origin[len(top):]
	for _, p := range f.layout {
		before, inStore, found := strings.Cut(name, "/"+p.Dir+"/")
		if !found {
			continue
		}
		for kind, patterns := range p.patterns() {
			candidate, objects := inStore, strings.LastIndex(inStore, objectsFolder)
			if Kind(kind) == GitDir {
				candidate = inStore[:max(objects, 0)]
			}
			if slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, candidate) }) {
				member.Kind, member.Reader = Kind(kind), p.reader
				if member.Kind == GitDir {
					gitDir = strings.TrimSuffix(member.Origin, inStore[objects:])
				}
				return top + before, gitDir
			}
		}
	}
	return "", ""
}

func isLoose(top, origin string, homes map[string]bool) bool {
	for dir := path.Dir(origin); len(dir) >= len(top); dir = path.Dir(dir) {
		if homes[dir] || isIgnored(path.Base(dir)) {
			return false
		}
	}
	return true
}
