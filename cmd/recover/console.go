package main

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/recover/reports/inert"
)

// console prints results to stdout and messages to stderr. It escapes every argument, so
// that recorded text cannot steer the terminal; format strings must be our own.
type console struct {
	stdout, stderr io.Writer
	json, colour   bool
	// failed is the first error in writing a result.
	failed error
}

func newConsole(cmd *cobra.Command) *console {
	asJSON, _ := cmd.Flags().GetBool("json")
	c := &console{stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), json: asJSON}
	c.colour = isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && os.Getenv("TERM") != ""
	return c
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// result prints value under --json, and otherwise calls forPeople.
func (c *console) result(value any, forPeople func()) error {
	if !c.json {
		forPeople()
		return c.failed
	}
	return inert.JSON(c.stdout, value)
}

// printf prints part of a result.
func (c *console) printf(format string, args ...any) {
	if c.failed == nil {
		_, c.failed = io.WriteString(c.stdout, string(safef(format, args...)))
	}
}

// verbatim prints recorded bytes: exactly, unless a terminal would get them.
func (c *console) verbatim(content string) {
	if isTerminal(c.stdout) {
		content = inert.Lines(content)
	}
	c.printf("%s", safe(content))
}

// notef prints a message.
func (c *console) notef(format string, args ...any) {
	fmt.Fprint(c.stderr, safef(format, args...))
}

// safe is text that is fit for a terminal as it is.
type safe string

// safef formats, and escapes each argument that is text.
func safef(format string, args ...any) safe {
	escaped := make([]any, len(args))
	for i, arg := range args {
		switch kind := reflect.ValueOf(arg).Kind(); {
		case kind == reflect.String && reflect.TypeOf(arg) == reflect.TypeFor[safe]():
			escaped[i] = arg
		case kind >= reflect.Bool && kind <= reflect.Float64:
			escaped[i] = arg
		default:
			escaped[i] = inert.Line(fmt.Sprint(arg))
		}
	}
	return safe(fmt.Sprintf(format, escaped...))
}

// style is an SGR code.
type style string

const (
	plain  style = "0"
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

func (c *console) paint(s style, text any) safe {
	if !c.colour {
		return safef("%v", text)
	}
	return safef("\x1b[%sm%v\x1b[0m", s, text)
}

// table prints rows indented and in columns. A cell may be painted.
func (c *console) table(rows [][]any) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], visibleWidth(safef("%v", cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			text := safef("%v", cell)
			line.WriteString("  " + string(text) + strings.Repeat(" ", widths[i]-visibleWidth(text)))
		}
		c.printf("%s\n", safe(strings.TrimRight(line.String(), " ")))
	}
}

func visibleWidth(text safe) int {
	before, painted, _ := strings.Cut(string(text), "\x1b")
	if _, rest, ok := strings.Cut(painted, "m"); ok {
		return utf8.RuneCountInString(before) + visibleWidth(safe(rest))
	}
	return utf8.RuneCountInString(before)
}

// count gives "1 file" or "2 files".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// shellWord quotes a word, if it needs it, for a command that the user is told to type.
func shellWord[S ~string](word S) string {
	harmless := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-:=@+", r)
	}
	if word != "" && strings.TrimFunc(string(word), harmless) == "" {
		return string(word)
	}
	if runtime.GOOS == "windows" {
		// No quoting of these characters is safe in both cmd and PowerShell.
		return `"` + strings.Map(func(r rune) rune {
			if strings.ContainsRune("\"“”„$`%!", r) {
				return '?'
			}
			return r
		}, string(word)) + `"`
	}
	return "'" + strings.NewReplacer("'", `'"'"'`, `\`, `'"\\"'`).Replace(string(word)) + "'" // fish reads it alike
}
