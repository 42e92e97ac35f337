package scan

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// Staged scans what the next commit would add or change, as the index has it, within paths if any are given.
// It asks git, so that a hook sees the same index as the commit does.
func (s *Scanner) Staged(ctx context.Context, paths []string) error {
	if _, err := git(ctx, "rev-parse", "--git-dir").Output(); err != nil {
		return gitError(err)
	}
	args := []string{"diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--no-ext-diff", "--diff-filter=AMT", "--"}
	listing, err := git(ctx, append(args, paths...)...).Output()
	if err != nil {
		return gitError(err)
	}
	var names []string
	var ids bytes.Buffer
	for fields := strings.Split(string(listing), "\x00"); len(fields) >= 2; fields = fields[2:] {
		// ":oldmode newmode oldid newid status", then the name.
		const submodule = "160000"
		if change := strings.Fields(fields[0]); len(change) == 5 && change[1] != submodule {
			names = append(names, fields[1])
			ids.WriteString(change[3] + "\n")
		}
	}
	cat := git(ctx, "cat-file", "--batch")
	cat.Stdin = &ids
	blobs, err := cat.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cat.Start(); err != nil {
		return err
	}
	err = s.blobs(ctx, bufio.NewReader(blobs), names)
	blobs.Close()
	return cmp.Or(ctx.Err(), err, cat.Wait())
}

func (s *Scanner) blobs(ctx context.Context, batch *bufio.Reader, names []string) error {
	for _, name := range names {
		var id string
		var size int64
		if _, err := fmt.Fscanf(batch, "%s blob %d\n", &id, &size); err != nil {
			return fmt.Errorf("git has no staged content for %q", s.redactor.Text(name))
		}
		blob := io.LimitReader(batch, size)
		s.name(name, name)
		s.newDescent(ctx).content(name, blob, 0)
		if _, err := io.Copy(io.Discard, io.MultiReader(blob, io.LimitReader(batch, 1))); err != nil {
			return err
		}
	}
	return nil
}

// git neither refreshes the index, nor starts a monitor program, nor fetches what a partial clone lacks.
func git(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"}, args...)...)
	cmd.Env = append(cmd.Environ(), "GIT_NO_LAZY_FETCH=1")
	return cmd
}

func gitError(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Errorf("git: %s", bytes.TrimSpace(exit.Stderr))
	}
	return err
}
