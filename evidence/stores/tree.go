package stores

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Tree lists the regular files of a folder or archive, whatever they hold. It follows no link.
// Looked has the one path that every origin starts with.
func Tree(ctx context.Context, given string) (*Found, error) {
	info, err := os.Stat(given)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %s", given, Skip(given, err).Reason)
	}
	origin := canonical(given)
	f := &Found{ctx: ctx, Looked: []string{origin}, known: map[string]bool{}}
	if info.IsDir() {
		f.folder(origin, os.DirFS(origin)).addRegular()
		return f, ctx.Err()
	}
	members, isArchive, err := f.listArchive(f.folder(path.Dir(origin), os.DirFS(filepath.Dir(origin))).file(path.Base(origin), info))
	if err == nil && !isArchive {
		err = fmt.Errorf("%s is neither a folder nor a zip or tar archive", given)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	f.Files = slices.DeleteFunc(members, func(member File) bool {
		return slices.ContainsFunc(strings.Split(member.Origin[len(origin):], "/"), isIgnored)
	})
	return f, nil
}

func (d *folder) addRegular() {
	_ = fs.WalkDir(d.FS, ".", func(name string, entry fs.DirEntry, err error) error { // what fails is noted
		if err == nil && entry.IsDir() && isIgnored(entry.Name()) {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && !isIgnored(entry.Name()) {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				d.found.Files = append(d.found.Files, d.file(name, info))
			}
		}
		if err != nil {
			d.skip(name, err)
		}
		return d.found.ctx.Err()
	})
}
