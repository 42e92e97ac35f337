package bundle

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/recover/reports"
	"example.com/recover/reports/verify"
)

// largestDescription bounds the files that are read into memory.
const largestDescription = 512 << 20

var descriptions = []string{manifestFile, tagManifestFile, indexFile, coverageFile}

// Bag is a bundle that was read to its end and checked.
type Bag struct {
	verify.Outcome
	// Index and Coverage are nil if they cannot be read.
	Index    *Index
	Coverage *reports.Coverage

	sums  map[string]string
	texts map[string][]byte
}

// Is reports whether path is a bundle, sound or not, by the first of its files.
func Is(path string) bool {
	errFound := errors.New("found")
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		text, _ := os.ReadFile(filepath.Join(path, infoFile))
		return bytes.HasPrefix(text, []byte(Signature))
	}
	return isArchive(path) && errFound == walkArchive(path, func(name string, _ io.Reader) error {
		if slices.Contains(append(descriptions, infoFile, declarationFile, contentFile, logFile, eventsFile), name) {
			return errFound
		}
		return io.EOF
	})
}

// Verify reads a bundle, as a folder or an archive, and lists its changed, missing and added files.
func Verify(ctx context.Context, location string) (*Bag, error) {
	info, err := os.Stat(location)
	if err != nil {
		return nil, err
	}
	bag := &Bag{
		Outcome: verify.Outcome{Subject: "bundle", Path: location, Differences: []verify.Difference{}},
		sums:    map[string]string{}, texts: map[string][]byte{},
	}
	if info.IsDir() {
		err = bag.readFolder(ctx)
	} else if err = bag.readArchive(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, fs.ErrPermission) && (isArchive(location) || len(bag.sums) > 0) {
		bag.differs(verify.Damaged, filepath.Base(location), "the archive is cut short or corrupt")
		return bag, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(bag.texts) == 0 && !errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%s is not a bundle", location)
	} else if err != nil {
		return nil, err
	}
	bag.compare()
	return bag, bag.checkSeal()
}

func (b *Bag) differs(kind verify.Kind, name, detail string) {
	b.Differences = append(b.Differences, verify.Difference{Kind: kind, Name: name, Detail: detail})
}

func (b *Bag) readFolder(ctx context.Context) error {
	for _, name := range descriptions {
		file := filepath.Join(b.Path, name)
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() && info.Size() <= largestDescription {
			if b.texts[name], err = os.ReadFile(file); err != nil {
				return err
			}
		}
	}
	if len(b.texts) == 0 {
		return nil
	}
	return verify.SumFolder(ctx, b.Path, ".", b.sums)
}

func (b *Bag) readArchive(ctx context.Context) error {
	return walkArchive(b.Path, func(name string, content io.Reader) (err error) {
		if _, twice := b.sums[name]; twice {
			b.differs(verify.Added, name, "it is in the archive twice")
		}
		if slices.Contains(descriptions, name) {
			if b.texts[name], err = io.ReadAll(io.LimitReader(content, largestDescription)); err != nil {
				return err
			}
			content = io.MultiReader(bytes.NewReader(b.texts[name]), content)
		}
		b.sums[name], err = verify.Sum(content)
		return cmp.Or(err, ctx.Err())
	})
}

// walkArchive names members from the bag's top, which the first of them sets. One outside it starts with "../".
func walkArchive(location string, visit func(name string, content io.Reader) error) error {
	file, err := os.Open(location)
	if err != nil {
		return err
	}
	defer file.Close()
	var top *string
	return readArchive(file, func(header *tar.Header, content io.Reader) error {
		name := path.Clean(header.Name)
		if top == nil {
			folder := strings.TrimSuffix("/"+name[:strings.LastIndexByte(name, '/')+1], "/data/")
			top = new(strings.TrimPrefix(strings.TrimSuffix(folder, "/")+"/", "/"))
		}
		if within, ok := strings.CutPrefix(name, *top); ok {
			return visit(within, content)
		}
		return visit("../"+name, content)
	})
}

func (b *Bag) compare() {
	expected := map[string]string{}
	for _, manifest := range []string{manifestFile, tagManifestFile} {
		if b.texts[manifest] == nil {
			b.differs(verify.Missing, manifest, "so the other files cannot be checked")
			return
		}
		for line := range strings.Lines(string(b.texts[manifest])) {
			sum, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
			expected[strings.TrimLeft(name, " ")] = sum
		}
	}
	// Striking a file from a manifest must not make its absence pass.
	for _, name := range []string{declarationFile, infoFile, manifestFile, indexFile, coverageFile, logFile, eventsFile} {
		if b.sums[name] == "" {
			expected[name] = "any"
		}
	}
	found := maps.Clone(b.sums)
	delete(found, tagManifestFile) // nothing holds its sum
	b.Files = len(expected)
	b.Differences = append(b.Differences, verify.Compare(expected, found)...)
}

// checkSeal finds a rewrite that took care of the manifests, unless it also changed the id that the public report quotes.
func (b *Bag) checkSeal() error {
	var version struct{ Format int }
	json.Unmarshal(b.texts[indexFile], &version)
	if version.Format > format && len(b.Differences) == 0 {
		return fmt.Errorf("%s has bundle format %d, and this release reads up to %d; use a newer recover", b.Path, version.Format, format)
	}
	if json.Unmarshal(b.texts[indexFile], &b.Index) != nil {
		b.Index = nil
	}
	if json.Unmarshal(b.texts[coverageFile], &b.Coverage) != nil {
		b.Coverage = nil
	}
	switch {
	case len(b.Differences) > 0:
	case b.Index == nil || b.Coverage == nil:
		b.differs(verify.Damaged, indexFile, "it or the coverage cannot be read")
	case b.Index.ID != idOf(b.Index.Salt, b.Coverage):
		b.differs(verify.Changed, coverageFile, "it does not match the bundle's id")
	case b.Index.Content && b.sums[contentFile] == "":
		b.differs(verify.Missing, contentFile, "")
	default:
		b.ID = b.Index.ID
	}
	return nil
}
