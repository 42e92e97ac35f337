package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/recover/evidence/redact"
)

func newRedactCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "redact [FILE...]",
		Short: "Print files, or standard input, with their secrets hidden",
		Long: `Print files, or standard input, with each secret replaced by [REDACTED:kind].

No file is changed. A value that is recognised in one input is hidden in all of them.
Names and paths stay as they are: "recover scan" finds those.`,
		Example: "  make 2>&1 | recover redact > build.log",
		Args:    cobra.ArbitraryArgs,
		RunE:    runRedact,
	}
}

type redactedInput struct {
	Path     string        `json:"path"`
	Text     string        `json:"text"`
	Redacted redact.Counts `json:"redacted"`
}

func runRedact(cmd *cobra.Command, files []string) error {
	if len(files) == 0 {
		files = []string{"-"}
	}
	settings, err := redact.Load(files...) // "-" lies in the current folder
	if err != nil {
		return err
	}
	redactor, err := redact.New(settings)
	if err != nil {
		return err
	}
	texts := make([]string, len(files))
	for i, file := range files {
		if texts[i], err = readInput(cmd, file, redact.LargestInput); err != nil {
			return err
		}
	}
	inputs, total := make([]redactedInput, len(files)), redact.Counts{}
	for i, result := range redactor.RedactAll(texts) {
		inputs[i] = redactedInput{redactor.Text(files[i]), result.Text, result.Counts}
		total.Add(result.Counts)
	}
	c := newConsole(cmd)
	err = c.result(map[string][]redactedInput{"files": inputs}, func() {
		for _, input := range inputs {
			c.verbatim(input.Text)
		}
	})
	if err == nil && !c.json {
		c.notef("%s\n", describeCounts(total))
	}
	return err
}

func describeCounts(counts redact.Counts) string {
	if len(counts) == 0 {
		return "No secret found."
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
	}
	return "Redacted: " + strings.Join(parts, ", ") + "."
}
