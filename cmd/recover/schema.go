package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/recover/schemas"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema NAME",
		Short:     "Print the JSON Schema of an input or output",
		Example:   "  recover schema coverage",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: schemas.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := schemas.Source(strings.Join(args, ""))
			if err != nil {
				return usagef("name one of these schemas:\n%s", strings.Join(schemas.Names(), "\n"))
			}
			_, err = cmd.OutOrStdout().Write(source)
			return err
		},
	}
}
