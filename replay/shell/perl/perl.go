// Package perl models the one-liners that edit files: perl -pi -e and its relatives. It runs nothing real.
package perl

import (
	"errors"
	"fmt"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/journal"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// ErrRefused is wrapped by every error of Run.
var ErrRefused = errors.New("perl script is not modelled")

func refusal(why string) error { return fmt.Errorf("%w: %s", ErrRefused, why) }

// Run models one start of Perl. Even with an error the Reply holds effects to apply.
// It is Unmodelled only if the script may also write to other files.
func Run(call world.Call, disk world.Disk) (world.Reply, error) {
	reply := world.Reply{Stdout: text.Unknown(), Exit: call.Exit}
	o, err := parseSwitches(call.Args[min(1, len(call.Args)):])
	if o.source == "" {
		reply.Unmodelled = true
		return reply, refusal("it has no -e")
	}
	var script *program
	if err == nil {
		script, err = compile(o.source)
	}
	if err == nil && o.chomps && script.slurps {
		err = refusal("-l with no record separator")
	}
	if err == nil && call.Exit.Known && call.Exit.Code != 0 {
		err = refusal("it is recorded as failed")
	}
	j := journal.New(disk)
	if err == nil {
		reply.Stdout, err = newMachine(script, o).process(call, j)
	}
	if err != nil {
		return survey(call, disk, o), err
	}
	reply.Effects, reply.Exit = j.Effects, evidence.Exited(0)
	return reply, nil
}

// FileByFile reports whether arguments edit files in place, each with no regard to the others.
func FileByFile(words []string) bool {
	args := make([]world.Arg, len(words))
	for i, word := range words {
		args[i] = world.Arg{Value: word, Known: true}
	}
	o, err := parseSwitches(args)
	if err != nil || !o.inPlace || len(o.files) == 0 {
		return false
	}
	script, err := compile(o.source)
	return err == nil && !script.stateful
}

// options is a parsed command line.
type options struct {
	source, backup                 string
	loops, prints, inPlace, chomps bool
	// separator ends a record. It is empty if a file is one record.
	separator string
	files     []world.Arg
}

// parseSwitches reads on after a switch that it refuses, so that the files edited are still found.
func parseSwitches(args []world.Arg) (o options, err error) {
	o.separator = "\n"
	for len(args) > 0 && strings.HasPrefix(args[0].Value, "-") && args[0].Value != "-" {
		word, known := args[0].Value[1:], args[0].Known
		args = args[1:]
		if word == "-" {
			break
		}
		for word != "" {
			letter := word[0]
			word = word[1:]
			if letter == 'e' || letter == 'E' {
				if word == "" && len(args) > 0 {
					word, known, args = args[0].Value, known && args[0].Known, args[1:]
				}
				// -E gives bytes above ASCII the meaning of Latin-1.
				o.source, word, known = o.source+word+"\n", "", known && letter == 'e'
			} else {
				var ok bool
				word, ok = o.set(letter, word)
				known = known && ok
			}
		}
		if !known {
			err = refusal("an unknown switch or value")
		}
	}
	o.files = args
	if !o.loops || o.chomps && o.separator != "\n" || strings.ContainsAny(o.backup, "*/") {
		err = refusal("this mix of switches")
	}
	return o, err
}

// set takes one switch, and gives what is left of its word.
func (o *options) set(letter byte, word string) (rest string, ok bool) {
	rest = strings.TrimLeft(word, "01234567")
	digits := word[:len(word)-len(rest)]
	switch letter {
	case 'p', 'n':
		o.loops, o.prints = true, o.prints || letter == 'p'
	case 'w':
	case 'l':
		o.chomps = true
		return rest, digits == ""
	case '0':
		o.separator = map[string]string{"": "\x00"}[digits]
		return rest, digits == "" || digits == "777"
	case 'i':
		o.inPlace, o.backup = true, word
		return "", true
	case 'a':
		return word, false
	default:
		return "", false
	}
	return word, true
}

func (m *machine) process(call world.Call, j *journal.Journal) (stdout text.Text, err error) {
	if len(m.files) == 0 {
		return m.filter(call.Stdin)
	}
	for _, name := range m.files {
		at := j.Locate(call.Dir, name.Value, !m.inPlace)
		kind := j.Stat(at).Kind
		if !name.Known || at == "" || kind == world.Link || kind == world.Folder || name.Value == "-" || strings.ContainsAny(name.Value, "|<>") {
			return stdout, refusal("the file " + name.Value)
		}
		if kind == world.Absent {
			continue
		}
		before := j.Read(at)
		after, err := m.filter(before)
		if err != nil {
			return stdout, err
		}
		if at.Windows() { // one Perl for Windows writes CRLF, and another does not
			after = after.Hiding(evidence.LineEndings)
		}
		if !m.inPlace {
			stdout = text.Concat(stdout, after)
			continue
		}
		j.Unsure = kind == world.Unknown
		if m.backup != "" {
			j.Add(world.Write{Path: at + evidence.Path(m.backup), Text: before})
			if j.Stat(at).Executable {
				j.Add(world.SetMode{Path: at + evidence.Path(m.backup), Executable: true})
			}
		}
		j.Add(world.Write{Path: at, Text: after})
	}
	return stdout, nil
}

var errUnknown = errors.New("it depends on a value that no record shows")

// filter runs the script over one input.
func (m *machine) filter(input text.Text) (output text.Text, err error) {
	data, whole := input.Whole()
	switch {
	case !m.stateful && m.separator == "\n" && m.prints && !m.printing && !m.chomps:
		if output, err = input.Transform(false, m.run); err != nil && !whole {
			return text.Unknown(), nil
		}
	case !whole || m.lost:
		err = errUnknown
	default:
		m.seen = text.Concat(m.seen, input).Derived("\n")
		if m.stateful {
			input = m.seen
		}
		data, err = m.run(data)
		output = input.Derived(data)
	}
	if errors.Is(err, errUnknown) {
		m.lost = m.stateful
		return text.Unknown(), nil
	}
	return output, err
}

// survey gives what a refused script may have done.
func survey(call world.Call, disk world.Disk, o options) world.Reply {
	reply := world.Reply{Stdout: text.Unknown(), Exit: call.Exit}
	j := journal.New(disk)
	for _, name := range o.files {
		if at := j.Locate(call.Dir, name.Value, false); o.inPlace && name.Known && at != "" {
			j.Add(world.Doubt{Path: at, Why: text.UnknownProgram})
		} else if o.inPlace {
			reply.Unmodelled = true
		}
	}
	words := strings.FieldsFunc(o.source, func(r rune) bool { return !isWord(r) })
	for _, word := range words {
		switch word {
		case "unlink", "rmtree", "remove_tree":
			if !strings.HasPrefix(o.source, "s/") { // there it is only mentioned
				j.Add(world.RemoveUnknown{Target: word})
			}
			reply.Unmodelled = true
		case "open", "sysopen", "rename", "truncate", "system", "exec", "qx", "eval", "do", "require", "use", "I":
			reply.Unmodelled = true
		}
	}
	reply.Effects, reply.Unmodelled = j.Effects, reply.Unmodelled || strings.Contains(o.source, "`")
	return reply
}
