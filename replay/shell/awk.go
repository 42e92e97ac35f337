package shell

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/filter"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/transcript"
)

var (
	awkRange = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:NR>=(\d{1,9})&&NR<=(\d{1,9})|NR==(\d{1,9}),NR==(\d{1,9}))(?:\{print(?:\$0)?;?\})?$`)
	})
	awkField  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\{print\$([1-9])\}$`) })
	awkWrites = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`print[^;}\n]*(>|\|\s*")|system\s*\(`) })
)

// awk follows a range of lines and the printing of one field. Any other program only gets the right doubt.
func (c *command) awk() evidence.Exit {
	line := flags.Spec{Short: "F:v:f:i:", InOrder: true}.Parse(c.args)
	if len(line.Operands) == 0 || line.Has("f") && !line.Has("i") {
		return c.opaque()
	}
	program := strings.ReplaceAll(line.Operands[0], " ", "")
	if line.Has("i") || strings.ContainsAny(program, ">|(") && awkWrites().MatchString(line.Operands[0]) {
		c.unmodelled = append(c.unmodelled, c.name)
		c.doubtNamed(spelled(line.Operands[0]))
		if line.Has("i") {
			for _, name := range line.Operands[1:] {
				c.doubtTarget(name)
			}
		}
		return c.unmodelledOutput()
	}
	if line.Unknown || line.Has("v") || len(line.Operands) > 2 || !strings.HasPrefix(program, "NR") && !strings.HasPrefix(program, "{print$") {
		if line.Unknown || plaintext.Mentions(program, "BEGIN", "exit") { // it may never open its files
			return c.unmodelledOutput()
		}
		return c.unmodelledView(line.Operands[1:])
	}
	var o outcome
	in := c.inputs(line.Operands[1:], &o)
	out := chunk{}
	if m := awkRange().FindStringSubmatch(program); m != nil {
		from, _ := strconv.Atoi(m[1] + m[3])
		if to, _ := strconv.Atoi(m[2] + m[4]); 0 < from && from <= to {
			window := transcript.Window{Ranges: []transcript.Range{{From: from, To: to}}}
			out = c.addingBreak(through(in, window, terminated([]chunk{windowed(in, window)})[0]))
		}
	} else if m := awkField().FindStringSubmatch(program); m != nil && !line.Has("F") {
		out = derive(in, func(data string) (string, answer) {
			rows := filter.Lines(data)
			for i, row := range rows {
				fields := strings.FieldsFunc(row, func(r rune) bool { return r == ' ' || r == '\t' })
				rows[i] = append(fields, make([]string, 9)...)[m[1][0]-'1']
			}
			return filter.Join(rows), yes
		})
	}
	c.show(out)
	return c.statusOf(o)
}
