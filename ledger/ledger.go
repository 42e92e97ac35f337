// Package ledger is the SQLite file that keeps every byte of every source, an index over those bytes,
// and the git objects that a replay used. docs/ledger.md describes the format.
package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	_ "modernc.org/sqlite" // the driver
)

var (
	// ErrNotFound means that there is no ledger at the path yet.
	ErrNotFound = errors.New("no ledger")
	// ErrDamaged means that the ledger no longer holds what was stored in it.
	ErrDamaged = errors.New("the ledger is damaged")
	// ErrBusy means that another process did not let go of the ledger in time.
	ErrBusy = errors.New("another process is writing to the ledger; try again when it has finished")
)

// inMemory keeps SQLite from spilling private bytes into a temporary folder.
const inMemory = "&_pragma=temp_store(memory)"

// Ledger is an open ledger. Its methods may be called concurrently.
type Ledger struct {
	path string
	// waiting ends a wait for another process's lock.
	waiting context.Context
	db      *sql.DB

	// One connection serves all goroutines, so that they see a Writer's work and never wait for its lock.
	mutex      sync.Mutex
	conn       *sql.Conn
	statements map[string]*sql.Stmt

	// changing is held for a transaction, and writing is set while that is a Writer's.
	changing sync.Mutex
	writing  atomic.Bool
	// generation is the state of the evidence that this process last saw or made.
	generation atomic.Int64
}

// DefaultPath is the ledger's place in the user's state folder.
func DefaultPath() (string, error) {
	home, err := os.UserHomeDir()
	state := os.Getenv("XDG_STATE_HOME")
	switch {
	case filepath.IsAbs(state):
	case err != nil:
		return "", fmt.Errorf("cannot place the ledger; name one with --ledger: %w", err)
	case runtime.GOOS == "windows":
		state = cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local"))
	case runtime.GOOS == "darwin":
		state = filepath.Join(home, "Library", "Application Support")
	default:
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "recover", "ledger.db"), nil
}

// Open opens an existing ledger, and migrates it if it is of an older format.
// The context ends any later wait for another process.
func Open(ctx context.Context, path string) (*Ledger, error) {
	return open(ctx, path, "mode=rw", func(l *Ledger) error { return l.upgrade(false) })
}

// Create opens the ledger at path, and first makes it if there is none.
func Create(ctx context.Context, path string) (*Ledger, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return open(ctx, path, "mode=rw", func(l *Ledger) error { return l.upgrade(true) })
}

// OpenForSalvage opens a ledger read-only, even one that was cut short.
func OpenForSalvage(ctx context.Context, path string) (*Ledger, error) {
	return open(ctx, path, "mode=ro&_pragma=writable_schema(1)", func(l *Ledger) error {
		_, err := l.version()
		return err
	})
}

func open(ctx context.Context, path, options string, prepare func(*Ledger) error) (*Ledger, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := checkHeader(absolute); err != nil {
		return nil, err
	}
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: options + inMemory}
	l := &Ledger{path: absolute, waiting: ctx, statements: map[string]*sql.Stmt{}}
	if l.db, err = sql.Open("sqlite", location.String()); err != nil {
		return nil, err
	}
	if l.conn, err = l.db.Conn(ctx); err != nil {
		return nil, errors.Join(l.explain(err), l.db.Close())
	}
	if err := prepare(l); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Path is the ledger's absolute path.
func (l *Ledger) Path() string { return l.path }

// Close closes the ledger, and discards the work of an unfinished Writer.
func (l *Ledger) Close() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, statement := range l.statements {
		statement.Close()
	}
	return errors.Join(l.conn.Close(), l.db.Close())
}

func (l *Ledger) damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s\nTo get out what is intact: recover ingest --ledger NEW_LEDGER %q",
		ErrDamaged, fmt.Sprintf(format, args...), l.path)
}
