package flags

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	spec := Spec{Short: "rn:i?", Long: "lines=n in-place=i"}
	for args, want := range map[string]string{
		"-rn 5 a":             "true [5] [] [a] false",
		"a -n5 --lines 6 -":   "false [5 6] [] [a -] false",
		"-i.bak --in-place a": "false [] [.bak ] [a] false",
		"-- -r":               "false [] [] [-r] false",
		"--other a":           "false [] [] [a] true",
		"-n":                  "false [] [] [] true",
	} {
		line := spec.Parse(strings.Fields(args))
		if got := fmt.Sprint(line.Has("r"), line.Values('n'), line.Values('i'), line.Operands, line.Unknown); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}
