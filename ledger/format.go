package ledger

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

const (
	// FormatVersion is the newest format that this program reads, and the one that it writes.
	FormatVersion = 1

	applicationID   = 0x52435652 // "RCVR"
	applicationTag  = "RCVR"
	applicationSpot = 68
	sqliteMagic     = "SQLite format 3\x00"
	secretSize      = 32
)

//go:embed schema.sql
var firstSchema string

// migrations[n] takes a ledger from format n to the next. Format 0 is an empty file.
var migrations = [FormatVersion]func(*Ledger) error{createTables}

func createTables(l *Ledger) error {
	if err := l.exec(firstSchema + fmt.Sprintf("PRAGMA application_id = %d", applicationID)); err != nil {
		return err
	}
	secret := make([]byte, secretSize)
	rand.Read(secret)
	return l.exec("UPDATE meta SET secret = ?", secret)
}

// IsLedger tells a ledger by its first bytes.
func IsLedger(head []byte) bool {
	return bytes.HasPrefix(head, []byte(sqliteMagic)) && bytes.HasPrefix(head[min(len(head), applicationSpot):], []byte(applicationTag))
}

// checkHeader keeps SQLite away from other programs' files, since merely opening a database can rewrite it.
func checkHeader(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w at %s", ErrNotFound, path)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file, so it cannot be a ledger", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, int64(applicationSpot+len(applicationTag))))
	if _, noJournal := os.Stat(path + "-journal"); noJournal == nil && len(bytes.Trim(head, "\x00")) == 0 {
		return err // its creation was interrupted, and SQLite will undo it
	}
	if err == nil && len(head) > 0 && !IsLedger(head) {
		return fmt.Errorf("%s is not a ledger; it was left as it is", path)
	}
	return err
}

func (l *Ledger) version() (version int, err error) {
	if _, err := l.row("PRAGMA user_version", nil, &version); err != nil {
		return 0, err
	}
	if version > FormatVersion || version < 0 {
		return 0, fmt.Errorf("%s has ledger format %d, and this recover reads formats up to %d; install a newer recover",
			l.path, version, FormatVersion)
	}
	return version, nil
}

func (l *Ledger) upgrade(create bool) error {
	version, err := l.version()
	switch {
	case err != nil:
		return err
	case version == 0 && !create:
		return fmt.Errorf("%w at %s", ErrNotFound, l.path)
	case version == 0:
		err = errors.Join(os.Chmod(l.path, 0o600), l.exec("PRAGMA page_size = 16384"))
	}
	if err == nil && version < FormatVersion {
		err = l.transact(l.migrate)
	}
	if err != nil {
		return err
	}
	var generation int64
	err = l.meta("generation", &generation)
	l.generation.Store(generation)
	return err
}

func (l *Ledger) migrate() error {
	version, err := l.version() // another process may have been first
	for ; err == nil && version < FormatVersion; version++ {
		err = migrations[version](l)
	}
	if err != nil {
		return err
	}
	return l.exec(fmt.Sprintf("PRAGMA user_version = %d", FormatVersion))
}
