package main

import (
	"errors"

	"github.com/spf13/cobra"

	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/reports/bundle"
)

type bundleFlags struct {
	replayFlags
	out         string
	withContent bool
	recipients  []string
}

func newBundleCommand() *cobra.Command {
	var flags bundleFlags
	cmd := &cobra.Command{
		Use:   "bundle --out DIR|FILE.tar.zst",
		Short: "Write a private bundle that lets an auditor check the recovery",
		Long: `Write a private bundle that lets an auditor check the recovery.

It is a BagIt bag of source digests, events, verdicts and coverage, with real paths and no secrets.
--with-content adds the records and the recovered files, encrypted with age. The auditor
opens those with "recover ingest --identity KEYFILE BUNDLE".`,
		Example: "  recover bundle --out evidence.tar.zst --with-content --recipient age1…",
		RunE:    func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	cmd.Flags().StringVar(&flags.out, "out", "", "write to a new or empty `DIR`, or to a new FILE.tar.zst")
	cmd.Flags().BoolVar(&flags.withContent, "with-content", false, "add the records and recovered files, encrypted")
	cmd.Flags().StringArrayVar(&flags.recipients, "recipient", nil, "encrypt to this age public `KEY`, or to those in a file")
	cmd.MarkFlagRequired("out")
	flags.register(cmd)
	return cmd
}

func (f *bundleFlags) run(cmd *cobra.Command) error {
	if f.withContent != (len(f.recipients) > 0) {
		return usagef("--with-content and --recipient go together: content is only ever written encrypted\nThe auditor makes a key with: age-keygen -pq -o key.txt")
	}
	recipients, err := bundle.ParseRecipients(f.recipients)
	if err != nil {
		return usageError{err}
	}
	if err := bundle.CheckPlace(f.out); err != nil {
		return err
	}
	recovery, err := f.replay(cmd)
	if err != nil {
		return err
	}
	defer recovery.Close()
	settings, err := redactSettings(recovery)
	if err != nil {
		return err
	}
	if err := recovery.Narrow(cmd.Context()); err != nil {
		return err
	}
	c := newConsole(cmd)
	if folders := recovery.Elsewhere(); len(folders) > 0 {
		c.notef("The recovery rests on sessions that started outside the project, in %s.\n", some(folders, 5))
		c.notef("The bundle covers those sessions whole, with whatever else they did.\n")
	}
	summary, err := bundle.Write(cmd.Context(), f.out, recovery.Recovery, settings, recipients)
	if err != nil {
		return err
	}
	if bundle.Classic(recipients) {
		c.notef("That key is not post-quantum, so a copy of the bundle may be opened one day. age-keygen -pq makes one that is.\n")
	}
	if summary.InWorkTree {
		c.notef("%s lies in a git work tree. Take care not to commit it.\n", f.out)
	}
	return c.result(summary, func() {
		c.printf("Wrote the private bundle %s with the id %s.\n", c.paint(bold, f.out), summary.ID)
		c.printf("It describes %s, %s and %s, with real paths: do not publish it.\n",
			count(summary.Sources, "source"), count(summary.Events, "event"), count(summary.Files, "file"))
		if len(summary.Redacted) > 0 {
			c.printf("%s\n", describeCounts(summary.Redacted))
		}
		if summary.Content {
			c.printf("The records and recovered files in it are encrypted, and are not redacted.\n")
		}
	})
}

func registerIdentity(cmd *cobra.Command) {
	cmd.Flags().String("identity", "", "open a bundle with the age key in `FILE`")
}

// ingestBundle is ingest for paths of which one is a bundle.
func ingestBundle(cmd *cobra.Command, ledgerPath string, paths []string) (*ingest.Summary, error) {
	if len(paths) > 1 {
		return nil, usagef("a bundle must be the only PATH")
	}
	keyFile, _ := cmd.Flags().GetString("identity")
	identities, err := bundle.ReadIdentities(keyFile)
	if err != nil {
		return nil, err
	}
	content, err := bundle.Unlock(cmd.Context(), paths[0], identities)
	if err != nil {
		return nil, err
	}
	l, err := ledger.Create(cmd.Context(), ledgerPath)
	if err != nil {
		return nil, err
	}
	summary, err := content.Ingest(cmd.Context(), l)
	return summary, errors.Join(err, l.Close())
}
