// Command recover rebuilds lost work from coding agents' session records.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"example.com/recover/reports/inert"
)

const (
	exitFailed      = 1
	exitUsage       = 2
	exitCheckFailed = 3
	exitInterrupted = 130
)

// usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// checkError is a check that ran and did not pass.
type checkError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// ballast is never touched, so it takes no memory itself. It keeps the collector from running every few megabytes
// while the heap is small, and unlike a higher GOGC it adds only a constant to a large one.
const ballast = 48 << 20

func main() {
	defer runtime.KeepAlive(make([]byte, ballast))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process at once
	cmd, err := newRootCommand().ExecuteContextC(ctx)
	if err == nil {
		return
	}
	code, message := exitCode(err), err.Error()
	if code == exitInterrupted {
		message = "interrupted"
	} else if code == exitUsage && !strings.Contains(message, "\n") {
		message += fmt.Sprintf("\nSee: %s --help", cmd.CommandPath())
	}
	// Later lines are indented, so that recorded text in a message cannot pose as a message of its own.
	fmt.Fprintln(os.Stderr, "recover:", strings.ReplaceAll(inert.Lines(message), "\n", "\n  "))
	os.Exit(code)
}

func exitCode(err error) int {
	switch {
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.As(err, new(usageError)):
		return exitUsage
	case errors.As(err, new(checkError)):
		return exitCheckFailed
	}
	return exitFailed
}
