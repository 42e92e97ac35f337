package bundle

import (
	"archive/tar"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"filippo.io/age"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
)

// The members of the encrypted archive, in this order. The recovered files follow, in the folders of a replay's output.
const (
	contentsMember = "contents.json"
	recordsFolder  = "records/"
	objectsFolder  = "objects/"
)

// contents is the first member. Unlike the index it is not redacted, since side files are found by their origin.
type contents struct {
	Root evidence.Path `json:"root"`
	// Origins has the place of each file in records/, whose name is its number here.
	Origins []string `json:"origins"`
	// Base is the git base as the ledger remembers it.
	Base json.RawMessage `json:"base,omitempty"`
}

// ParseRecipients takes age public keys, or the names of files that list them.
func ParseRecipients(typed []string) ([]age.Recipient, error) {
	var all []age.Recipient
	for i, text := range typed {
		if !strings.HasPrefix(text, "age1") {
			listed, _ := os.ReadFile(text)
			text = string(listed)
		}
		// The library's error may quote what it was given, which may be a private key.
		//lint:ignore SA1019 Older releases of age make only classic keys. Those are accepted with a warning: see Classic.
		recipients, err := age.ParseRecipients(strings.NewReader(text))
		if err != nil {
			return nil, fmt.Errorf("recipient %d is neither an age public key (age1…) nor a file of them", i+1)
		}
		all = append(all, recipients...)
	}
	return all, nil
}

// Classic reports whether any of the keys is not post-quantum.
func Classic(recipients []age.Recipient) bool {
	return slices.ContainsFunc(recipients, func(r age.Recipient) bool { _, ok := r.(*age.X25519Recipient); return ok })
}

func (b *builder) writeContent(ctx context.Context, w io.Writer, recipients []age.Recipient) error {
	encrypted, err := age.Encrypt(w, recipients...)
	if err != nil {
		return err
	}
	err = writeArchive(encrypted, func(archive *tar.Writer) error {
		if err := b.addEvidence(ctx, archive); err != nil {
			return err
		}
		return b.addFiles(archive)
	})
	return cmp.Or(err, encrypted.Close())
}

func addText(archive *tar.Writer, name string, mode int64, text string) error {
	return addMember(archive, name, mode, int64(len(text)), strings.NewReader(text))
}

func (b *builder) addEvidence(ctx context.Context, archive *tar.Writer) error {
	selected, err := b.recovery.Selected()
	if err != nil {
		return err
	}
	base, err := json.Marshal(b.recovery.Base.Base)
	if err != nil {
		return err
	}
	listed := contents{Root: b.recovery.Root, Base: base}
	for _, source := range selected {
		listed.Origins = append(listed.Origins, source.Origin)
	}
	first, err := json.Marshal(listed)
	if err := cmp.Or(err, addText(archive, contentsMember, 0o600, string(first))); err != nil {
		return err
	}
	for i, source := range selected {
		if err := cmp.Or(ctx.Err(), b.addExcerpt(archive, fmt.Sprint(recordsFolder, i), source)); err != nil {
			return err
		}
	}
	for _, id := range b.recovery.Used.Used() {
		object, _ := b.recovery.Used.Object(id)
		if err := addText(archive, objectsFolder+id+"."+string(object.Kind), 0o600, object.Data); err != nil {
			return err
		}
	}
	return nil
}

// addExcerpt reads the source twice, since a member's size comes before it.
func (b *builder) addExcerpt(archive *tar.Writer, name string, source ledger.Selected) error {
	size, err := ingest.Excerpt(io.Discard, b.recovery.Ledger, stores.Readers(), source)
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: size}); err != nil {
		return err
	}
	_, err = ingest.Excerpt(archive, b.recovery.Ledger, stores.Readers(), source)
	return err
}

func (b *builder) addFiles(archive *tar.Writer) error {
	for name, entry := range b.coverage.Stored() {
		mode := int64(0o644)
		if entry.Executable {
			mode = 0o755
		}
		if err := addText(archive, name, mode, entry.Content()); err != nil {
			return err
		}
	}
	return nil
}
