package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// readInput reads a file, or standard input for "-", and refuses more than limit bytes.
func readInput(cmd *cobra.Command, name string, limit int64) (string, error) {
	tooLarge := fmt.Errorf("%s is larger than the limit of %d bytes", name, limit)
	var text strings.Builder
	input := cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return "", err
		}
		if info.Size() > limit {
			return "", tooLarge
		}
		text.Grow(int(info.Size()))
		input = file
	}
	err := interruptibly(cmd.Context(), func() error {
		_, err := io.Copy(&text, io.LimitReader(input, limit+1))
		return err
	})
	if err != nil {
		return "", err
	}
	if int64(text.Len()) > limit {
		return "", tooLarge
	}
	return text.String(), nil
}

// confirm fails unless the user types yes.
func confirm(cmd *cobra.Command) error {
	return interruptibly(cmd.Context(), func() error {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		if word := strings.ToLower(strings.TrimSpace(line)); word != "y" && word != "yes" {
			return errors.New("nothing was written")
		}
		return nil
	})
}

// interruptibly runs a read from a terminal or a pipe, which would otherwise outlast an interrupt.
func interruptibly(ctx context.Context, read func() error) error {
	done := make(chan error, 1)
	go func() { done <- read() }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		return err
	}
}
