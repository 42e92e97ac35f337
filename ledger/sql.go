package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	lockPoll = 25 * time.Millisecond
	lockWait = 2 * time.Minute
)

// run uses a prepared statement. It waits for another process's lock itself, because SQLite's own wait cannot be interrupted.
func (l *Ledger) run(text string, use func(*sql.Stmt) error) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for waited := time.Duration(0); waited < lockWait; waited += lockPoll {
		err := l.runOnce(text, use)
		if resultCode(err) != codes.SQLITE_BUSY {
			return l.explain(err)
		}
		select {
		case <-l.waiting.Done():
			return l.waiting.Err()
		case <-time.After(lockPoll):
		}
	}
	return ErrBusy
}

func (l *Ledger) runOnce(text string, use func(*sql.Stmt) error) error {
	if l.statements[text] == nil {
		statement, err := l.conn.PrepareContext(context.Background(), text)
		if err != nil {
			return err
		}
		l.statements[text] = statement
	}
	return use(l.statements[text])
}

// query hands each row to visit, which must not use the ledger.
func (l *Ledger) query(text string, args []any, visit func(*sql.Rows) error) error {
	return l.run(text, func(statement *sql.Stmt) error {
		rows, err := statement.Query(args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := visit(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

// insert gives the new row's id. RETURNING would make SQLite copy every page that the statement changes.
func (l *Ledger) insert(text string, args ...any) (id int64, err error) {
	err = l.run(text, func(statement *sql.Stmt) error {
		result, err := statement.Exec(args...)
		if err == nil {
			id, err = result.LastInsertId()
		}
		return err
	})
	return id, err
}

func (l *Ledger) exec(text string, args ...any) error {
	_, err := l.insert(text, args...)
	return err
}

// execAll runs statements that all take the same arguments.
func (l *Ledger) execAll(args []any, texts ...string) error {
	for _, text := range texts {
		if err := l.exec(text, args...); err != nil {
			return err
		}
	}
	return nil
}

// row scans the only row of a query, if there is one.
func (l *Ledger) row(text string, args []any, into ...any) (found bool, err error) {
	err = l.query(text, args, func(rows *sql.Rows) error {
		found = true
		return l.scan(rows, into)
	})
	return found, err
}

// list scans each row of a query into the fields of a new T. On an error it also gives the rows before it.
func list[T any](l *Ledger, fields func(*T) []any, text string, args ...any) (all []T, err error) {
	err = l.query(text, args, func(rows *sql.Rows) error {
		var item T
		if err := l.scan(rows, fields(&item)); err != nil {
			return err
		}
		all = append(all, item)
		return nil
	})
	return all, err
}

func (l *Ledger) scan(rows *sql.Rows, into []any) error {
	if rows.Scan(into...) != nil {
		return l.damaged("a row has a value of the wrong type")
	}
	return nil
}

func only[T any](value *T) []any { return []any{value} }

// transact runs change all or nothing. Inside a Writer's transaction it becomes a part of that.
func (l *Ledger) transact(change func() error) error {
	if l.writing.Load() {
		return change()
	}
	l.changing.Lock()
	defer l.changing.Unlock()
	if err := l.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	err := change()
	if err == nil {
		err = l.exec("COMMIT")
	}
	if err != nil {
		l.exec("ROLLBACK") // fails only if SQLite has rolled back by itself
	}
	return err
}

// Snapshot runs read with no other process's change coming between its queries. It must not write.
func (l *Ledger) Snapshot(read func() error) error {
	l.changing.Lock()
	defer l.changing.Unlock()
	if err := l.exec("BEGIN"); err != nil {
		return err
	}
	defer l.exec("ROLLBACK")
	return read()
}

func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return codes.SQLITE_OK
}

func (l *Ledger) explain(err error) error {
	switch resultCode(err) {
	case codes.SQLITE_OK:
		return err
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB, codes.SQLITE_ERROR: // our statements fail only on a broken schema
		return l.damaged("%v", err)
	case codes.SQLITE_FULL:
		return fmt.Errorf("the disk that holds %s is full\nWhat was stored before is safe. Free some space, or name a ledger on another disk with --ledger", l.path)
	}
	return fmt.Errorf("ledger %s: %w", l.path, err)
}
