package shell

import (
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
)

// operands names the files that a program reports on. Standard input counts if it is all of one file.
func (c *command) operands(names []string, in []chunk) []transcript.Operand {
	if shape, ok := soleContent(in); len(names) == 0 && ok && in[0].Window.All() && shape.Hidden == 0 && !shape.Muted && !in[0].Optional {
		return []transcript.Operand{{Path: shape.Path}}
	} else if len(names) == 0 {
		return []transcript.Operand{{}}
	}
	files := make([]transcript.Operand, len(names))
	for i, name := range names {
		files[i].Name = name
		if isUnlisted(name) {
			files[i].Matches = c.resolverUnder(names[i : i+1])
		} else if !isDevice(name) && name != "-" {
			files[i].Path = c.resolve(name)
		}
	}
	return files
}

func (c *command) wc() evidence.Exit {
	line := flags.Spec{Short: "lwmc", Long: "lines=l words=w chars=m bytes=c"}.Parse(c.args)
	columns := strings.Map(func(letter rune) rune {
		if line.Has(string(letter)) || !line.Has("lwmc") && letter != 'm' {
			return letter
		}
		return -1
	}, "lwmc")
	if line.Unknown || line.Has("m") && line.Has("c") {
		return c.unmodelledOutput()
	}
	var o outcome
	in := c.inputs(line.Operands, &o)
	out := derive(in, func(data string) (string, answer) {
		count := len(data)
		if columns == "l" {
			count = strings.Count(data, "\n")
		}
		plain := (columns == "l" || columns == "c") && len(line.Operands) < 2 && o.shortfall == no && !c.mac() && allKnown(line.Operands)
		return strings.Join(append([]string{strconv.Itoa(count)}, line.Operands...), " ") + "\n", known(plain)
	})
	if !out.Fixed {
		out.Shape, out.Optional = transcript.Counts{Files: c.operands(line.Operands, in), Columns: columns}, !allKnown(line.Operands)
		out.roll = c.operandRoll(line.Operands)
	}
	c.show(out)
	return c.statusOf(o)
}

func (c *command) checksum() evidence.Exit {
	line := flags.Spec{Short: "a:qbt", Long: "algorithm=a"}.Parse(c.args)
	algorithm := evidence.Algorithm(strings.TrimSuffix(c.name, "sum"))
	if c.name == "shasum" {
		algorithm = evidence.Algorithm("sha" + max(line.Value('a'), "1"))
	}
	if line.Unknown || algorithm.Sum("") == "" {
		return c.unmodelledOutput()
	}
	var o outcome
	var in []chunk
	var rows []chunk
	names := line.Operands
	if len(names) == 0 {
		names = []string{"-"}
	}
	for _, name := range names {
		var one outcome
		in = c.inputs([]string{name}, &one)
		if o.add(one.shortfall.not()) != no {
			rows = append(rows, derive(in, func(data string) (string, answer) {
				plain := c.name != "md5" && !line.Has("b") && isKnown(name) && !strings.ContainsAny(name, "\\\n") && !c.Root.Windows()
				return algorithm.Sum(data) + "  " + name + "\n", known(plain)
			}))
		}
	}
	shape := transcript.Sums{Files: c.operands(line.Operands, in), Algorithm: algorithm}
	out := chunk{Part: transcript.Part{Shape: shape, Optional: !allKnown(names)}, content: func() text.Text { return joinText(rows) }}
	if !line.Has("q") {
		out.roll = c.operandRoll(names)
	}
	c.show(out)
	return c.statusOf(o)
}

// compareFiles is cmp and diff, of which only the status is modelled.
func (c *command) compareFiles() evidence.Exit {
	line := flags.Spec{Short: "squ", Long: "brief=q silent=s"}.Parse(c.args)
	if line.Unknown || len(line.Operands) != 2 || line.Has("s") && c.expect != success {
		c.unmodelledOutput()
	} else {
		c.unmodelledView(line.Operands)
	}
	if line.Unknown || len(line.Operands) != 2 || c.conditions == 0 {
		return evidence.Exit{}
	}
	a, aExact := c.disk.Read(c.resolve(line.Operands[0])).Exact()
	b, bExact := c.disk.Read(c.resolve(line.Operands[1])).Exact()
	if !aExact || !bExact {
		return evidence.Exit{}
	}
	return c.judged(known(a == b)).status()
}
