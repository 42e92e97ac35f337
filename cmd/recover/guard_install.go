package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"example.com/recover/cmd/recover/hook"
)

func newGuardInstallCommand() *cobra.Command {
	cmd := newSettingsCommand("install", "Add the hook to your agents' settings", func(h hook.Harness) (*hook.Change, error) {
		program, err := ownPath()
		if err != nil {
			return nil, err
		}
		return h.Install(program)
	})
	cmd.Long += "\nThe hook names this program by its path. Uninstall it before you move or delete the program, or every call is blocked."
	return cmd
}

func newGuardUninstallCommand() *cobra.Command {
	return newSettingsCommand("uninstall", "Take the hook out of your agents' settings", hook.Harness.Uninstall)
}

// ownPath prefers the name on the PATH, since a package manager's link outlives the version that it points at.
func ownPath() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	linked, _ := exec.LookPath(filepath.Base(program)) // with none, the comparison fails
	self, _ := os.Stat(program)
	if other, err := os.Stat(linked); err == nil && filepath.IsAbs(linked) && os.SameFile(self, other) {
		return linked, nil
	}
	return program, nil
}

type settingsResult struct {
	DryRun  bool           `json:"dry_run"`
	Changes []*hook.Change `json:"changes"`
}

func newSettingsCommand(verb, short string, plan func(hook.Harness) (*hook.Change, error)) *cobra.Command {
	var result settingsResult
	cmd := &cobra.Command{
		Use:   verb + " [AGENT...]",
		Short: short,
		Long: short + `: claude, codex or gemini. With none named, each whose settings folder you have.

The rest of each file stays as it is, and a backup is saved beside it.`,
		ValidArgs: harnessNames(),
		Args:      cobra.OnlyValidArgs,
		RunE: func(cmd *cobra.Command, names []string) error {
			for _, h := range hook.Harnesses() {
				if slices.Contains(names, h.Name) || len(names) == 0 && h.Present() {
					change, err := plan(h)
					if err != nil {
						return err
					}
					result.Changes = append(result.Changes, change)
				}
			}
			return applySettings(newConsole(cmd), result)
		},
	}
	cmd.Flags().BoolVar(&result.DryRun, "dry-run", false, "say what would change, and write nothing")
	return cmd
}

func applySettings(c *console, result settingsResult) error {
	if len(result.Changes) == 0 {
		return errors.New("found no settings of Claude Code, Codex or Gemini CLI; name the agent: claude, codex or gemini")
	}
	for _, change := range result.Changes {
		if !result.DryRun {
			if err := change.Apply(); err != nil {
				return err
			}
		}
		if !c.json {
			printChange(c, change, result.DryRun)
		}
	}
	return c.result(result, func() {})
}

func printChange(c *console, change *hook.Change, dryRun bool) {
	h, _ := hook.Find(change.Agent) // it made the change
	done, planned := "removed the hook from", "would remove the hook from"
	if change.Command != "" {
		done, planned = "added the hook to", "would add the hook to"
	}
	if !change.Changed {
		c.printf("%s: nothing to change in %s\n", h.Title, change.File)
		return
	} else if dryRun {
		done = planned
	}
	c.printf("%s: %s %s\n", h.Title, done, change.File)
	if change.Backup != "" {
		c.printf("  Backup: %s\n", change.Backup)
	}
	if change.Command != "" {
		c.printf("  Command: %s\n  %s\n", change.Command, h.AfterInstall)
	}
}
