// Package python evaluates the subset of Python in which agents edit files. It runs nothing real.
//
// A script gives the bytes that CPython would, or is refused. What depends on a file that is not wholly known is unknown.
package python

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/journal"
	"example.com/recover/replay/shell/pattern"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// ErrRefused is wrapped by every error of Run.
var ErrRefused = errors.New("python script is not modelled")

// Run models one start of Python. Even with an error the Reply holds effects to apply: what was done before the
// refusal, and what the rest plainly may do. It is Unmodelled only if the script may also write to other files.
func Run(call world.Call, disk world.Disk) (world.Reply, error) {
	s, ok := findScript(call, disk)
	if !ok {
		return world.Reply{Stdout: text.Unknown(), Unmodelled: true}, fmt.Errorf("%w: its text is not known", ErrRefused)
	}
	var program []*node
	var recent bool
	if err := attempt(func() { program, recent = parse(s.source) }); err != nil {
		return surveyText(s.source), err
	}
	run := func(order int) *interpreter {
		in := newInterpreter(call, disk, s, order)
		in.disk.Unsure = recent && !in.succeeded()
		in.err = attempt(func() { in.execute(program) })
		return in
	}
	in := run(0)
	for order := 1; order < orders && in.unordered && in.err == nil; order++ {
		if other := run(order); other.err != nil || other.status != in.status || !maps.Equal(other.outcome(), in.outcome()) {
			in = newInterpreter(call, disk, s, 0)
			in.err = fmt.Errorf("%w: the result depends on the order of a set or a folder", ErrRefused)
		} else if other.stdout.String() != in.stdout.String() {
			in.stdoutLost = true
		}
	}
	if in.unlisted {
		in.err = fmt.Errorf("%w: a folder that is not wholly known", ErrRefused)
	} else {
		in.checkRecord()
	}
	if in.err != nil {
		return in.survey(program), in.err
	}
	return in.reply(), nil
}

func attempt(body func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case refusal:
			err = fmt.Errorf("%w: %s", ErrRefused, thrown)
		case exception:
			err = fmt.Errorf("%w: it raises %s", ErrRefused, thrown.name)
		default:
			panic(thrown)
		}
	}()
	body()
	return nil
}

// script is what the command line asks Python to run.
type script struct {
	source string
	// origin is the source with its standing, and file its name if it has one.
	origin text.Text
	file   value
	argv   []value
	stdin  text.Text
}

func findScript(call world.Call, disk world.Disk) (s script, ok bool) {
	args := call.Args[min(1, len(call.Args)):]
	for len(args) > 0 && args[0].Known && among(args[0].Value, "-u -B -I -E -s -S -q -3") {
		args = args[1:]
	}
	s.stdin = call.Stdin
	switch {
	case len(args) == 0 || args[0] == world.Arg{Value: "-", Known: true}:
		s.origin, s.stdin = call.Stdin, text.Text{}
	case len(args) > 1 && args[0].Value == "-c" && args[1].Known:
		s.origin, args = text.Exact(args[1].Value), slices.Delete(slices.Clone(args), 1, 2)
	case args[0].Known && !strings.HasPrefix(args[0].Value, "-"):
		at := journal.New(disk).Locate(call.Dir, args[0].Value, true)
		if at == "" {
			return s, false
		}
		s.origin, s.file = disk.Read(at), str(call.Dir.Resolve(args[0].Value))
	default:
		return s, false
	}
	for _, arg := range args {
		if arg.Known {
			s.argv = append(s.argv, str(arg.Value))
		} else {
			s.argv = append(s.argv, unknown{})
		}
	}
	s.source, ok = s.origin.Whole()
	return s, ok
}

const (
	maxSteps = 5_000_000
	maxDepth = 400
	// bytesPerStep is how much text may be scanned or built for the price of one step.
	bytesPerStep = 100
	// orders is how many orders are tried for a set or a folder, whose real order no record shows.
	orders = 3
)

type interpreter struct {
	recorded       world.Call
	disk           *journal.Journal
	dir            evidence.Path
	windows        bool
	globals, scope *scope
	argv           *list
	stdin          *file
	files          []*file
	// read lists the files read, and standing is as unproven as any of them.
	read     []evidence.Path
	standing text.Text

	steps, depth, tries int
	handling            value
	measured            ruler
	compiled            map[regexKey]*regex
	ordering            int
	unordered           bool
	// unlisted says that it went through a folder that may hold other files too.
	unlisted bool

	stdout     strings.Builder
	stdoutLost bool
	status     int
	crashed    bool
	err        error
}

func newInterpreter(call world.Call, disk world.Disk, s script, ordering int) *interpreter {
	globals := &scope{variables: map[string]value{"__name__": str("__main__"), "__file__": s.file}}
	in := &interpreter{
		recorded: call, disk: journal.New(disk), dir: call.Dir, windows: call.Dir.Windows(),
		globals: globals, scope: globals, argv: &list{slices.Clone(s.argv)}, ordering: ordering, compiled: map[regexKey]*regex{},
		stdin: &file{content: s.stdin, mode: 'r', newline: str("\n"), encoding: utf8Plain},
	}
	if in.windows {
		in.stdin.newline, in.stdin.encoding = nil, codePage
	}
	in.inherit(s.origin, true)
	return in
}

func (in *interpreter) spend(steps int) {
	in.steps += steps
	if in.steps > maxSteps {
		refuse("too many steps")
	}
}

// sized charges for the length of a string.
func (in *interpreter) sized(v value) value {
	s, _ := characters(v)
	in.spend(len(s) / bytesPerStep)
	if len(s) > pattern.MaxResult {
		refuse("too much text")
	}
	return v
}

func (in *interpreter) nested() (leave func()) {
	in.spend(1)
	if in.depth >= maxDepth {
		refuse("nested too deeply")
	}
	in.depth++
	return func() { in.depth-- }
}

// inAnyOrder gives items in this run's order: as they are, reversed or rotated.
func (in *interpreter) inAnyOrder(items []value) []value {
	in.spend(len(items))
	if len(items) < 2 {
		return items
	}
	in.unordered = true
	if in.ordering == 1 {
		slices.Reverse(items)
	} else if in.ordering == 2 {
		items = append(items[1:], items[0])
	}
	return items
}

func (in *interpreter) execute(program []*node) {
	raised := in.catching(func() {
		if in.block(program) != onward {
			refuse("syntax: a jump outside a loop or function")
		}
	})
	for len(in.files) > 0 {
		in.close(in.files[0])
	}
	if raised != nil && raised.name == "SystemExit" {
		if is[unknown](raised.argument) {
			refuse("an unknown exit status")
		}
		in.status = exitStatus(raised.argument)
	} else if raised != nil {
		in.status, in.crashed = 1, true
	}
}

func exitStatus(v value) int {
	switch v.(type) {
	case nil, none:
		return 0
	case integer, boolean:
		return toInt(v) & 0xff
	}
	return 1
}

func (in *interpreter) succeeded() bool { return in.recorded.Exit == evidence.Exited(0) }

// checkRecord compares how the model ended with how the real script did.
func (in *interpreter) checkRecord() {
	output := in.recorded.Output
	traceback := strings.Contains(output.Text+output.Tail, "Traceback (most recent call last)") || strings.Contains(output.Text, "\nSyntaxError: ")
	failed := in.recorded.Exit.Known && !in.succeeded() || !in.recorded.Exit.Known && traceback
	switch {
	case in.status == 0 && failed:
		for i, effect := range in.disk.Effects {
			in.disk.Effects[i] = journal.Maybe(effect)
		}
		in.stdoutLost, in.disk.Unsure = true, true
	case in.status != 0 && in.succeeded():
		for _, at := range in.read {
			in.disk.Add(world.Mismatch{Path: at})
		}
		in.err = fmt.Errorf("%w: it fails here, but is recorded as a success", ErrRefused)
	case in.status != 0 && (in.crashed || len(in.read) > 0) && (!failed || in.standing.Doubt() != 0):
		in.err = fmt.Errorf("%w: it fails here, which the record does not confirm", ErrRefused)
	}
}

func (in *interpreter) reply() world.Reply {
	reply := world.Reply{Effects: in.disk.Effects, Stdout: text.Unknown(), Exit: in.recorded.Exit}
	if in.disk.Unsure {
		return reply
	}
	if _, proven := in.standing.Exact(); !reply.Exit.Known && (proven || in.standing.Doubt() == 0) {
		reply.Exit = evidence.Exited(in.status)
	}
	if !in.stdoutLost {
		stdout := file{encoding: in.stdin.encoding}
		reply.Stdout = in.encode(&stdout, text.Exact(in.stdout.String()))
	}
	return reply
}

// outcome describes where the run left each path, for comparison with another run.
func (in *interpreter) outcome() map[evidence.Path]string {
	touched := map[evidence.Path]string{}
	for _, effect := range in.disk.Effects {
		if maybe, ok := effect.(world.Maybe); ok {
			effect = maybe.Effect
		}
		switch e := effect.(type) {
		case world.Write:
			touched[e.Path] = "holds " + e.Text.Known()
		case world.Remove:
			touched[e.Path] = "removed"
		case world.Move:
			touched[e.To] = "moved from " + string(e.From)
		}
	}
	return touched
}
