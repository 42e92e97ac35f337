package stores

import (
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	sqliteMagic   = "SQLite format 3\x00"
	logSuffix     = "-wal"
	objectsFolder = "/objects/"
	copyAttempts  = 3
)

func (f *File) addMember(member File) {
	f.Members = append(f.Members, member)
	if f.Kind == Database || f.Stamp == "" {
		f.Stamp += "+" + member.Stamp
	}
}

// spotDatabase knows an agent's database outside its store by its name. Others are not worth copying to find out.
func (f *Found) spotDatabase(file *File) {
	for _, p := range f.layout {
		if slices.ContainsFunc(p.Databases, func(pattern string) bool {
			return doublestar.MatchUnvalidated(path.Base(pattern), path.Base(file.Origin))
		}) {
			file.Kind = Database
		}
	}
}

// CopyDatabase copies a database with its log into a folder, since opening the original could rewrite it.
func CopyDatabase(database File, folder string) (copyPath string, err error) {
	copyPath = filepath.Join(folder, "copy.db")
	for range copyAttempts {
		before := onDisk(database.Origin)
		if err := copyFile(database, copyPath); err != nil {
			return "", err
		}
		for _, log := range database.Members {
			// A log that is gone was folded into the database, which the stamps then show.
			os.Remove(copyPath + logSuffix)
			if err := copyFile(log, copyPath+logSuffix); err != nil && !errors.Is(err, os.ErrNotExist) {
				return "", err
			}
		}
		if onDisk(database.Origin) == before {
			return copyPath, nil
		}
	}
	return "", errors.New("it kept changing while it was copied; stop the agent and ingest again")
}

// onDisk stamps a database without its log, which only grows until it is folded in.
func onDisk(origin string) string {
	info, err := os.Stat(origin)
	if err != nil {
		return "" // in an archive
	}
	return stampOf(info)
}

// LocalGitDir is where on disk a git folder's objects can be read. Those in an archive are first copied into a folder.
func LocalGitDir(gitDir File, folder string) (string, error) {
	if gitDir.Members == nil {
		return gitDir.Origin, nil
	}
	for _, member := range gitDir.Members {
		name, err := filepath.Localize(strings.TrimPrefix(member.Origin, gitDir.Origin+"/"))
		if err == nil {
			err = copyFile(member, filepath.Join(folder, name))
		}
		if err != nil {
			return "", err
		}
	}
	return folder, nil
}

func copyFile(from File, to string) error {
	source, err := from.Open()
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
