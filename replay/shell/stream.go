package shell

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
)

// chunk is what one command wrote to a stream. Its content is only worked out if something needs it,
// as most output just goes to the record. The zero chunk is unknown.
type chunk struct {
	transcript.Part
	// At most one of content and value is set. A value keeps its holes on the way to another command.
	content func() text.Text
	value   func() string
	// verbatim says that the script spells the text out.
	verbatim bool
	// nulls says that each line break of value stands for a NUL.
	nulls bool
	by    *command
	roll  *roll
}

func fixed(data string) chunk { return chunk{Part: transcript.Part{Fixed: true, Text: data}} }

func ofText(content text.Text) chunk { return chunk{content: func() text.Text { return content }} }

func ofValue(value string) chunk {
	if isKnown(value) {
		return fixed(value)
	}
	return chunk{value: func() string { return value }}
}

func (c chunk) asText() text.Text {
	switch {
	case c.Fixed:
		return text.Exact(c.Text)
	case c.content != nil:
		return c.content()
	case c.value != nil && !c.nulls:
		return asText(c.value())
	}
	return text.Unknown()
}

func (c chunk) asValue() string {
	if c.value != nil {
		return c.value()
	}
	return asValue(c.asText())
}

func (c chunk) predict() (string, bool) {
	if c.content == nil {
		return "", false
	}
	return c.content().Whole()
}

func joinText(chunks []chunk) text.Text {
	texts, size := make([]text.Text, len(chunks)), 0
	for i, c := range chunks {
		texts[i] = c.asText()
		size += len(texts[i].Known())
		if size > maxSize {
			return text.Unknown()
		}
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return text.Concat(texts...)
}

func joinValue(chunks []chunk) string {
	var value strings.Builder
	for _, c := range chunks {
		value.WriteString(c.asValue())
		if value.Len() > maxSize {
			return hole(anything, "…")
		}
	}
	return value.String()
}

// sink is where a stream goes: the record, a pipe, a file or nowhere.
type sink struct {
	chunks []chunk
	opened certainty
	null   bool
	file   *openFile
}

// openFile is the file behind a sink. It is written once, when the sink is closed.
type openFile struct {
	path   evidence.Path
	before text.Text
	// firstEffect is where the effects start that happened while it was open.
	firstEffect int
	sure        bool
}

func (s *sink) add(sh *shell, c chunk) {
	if s.null || c.Fixed && c.Text == "" {
		return
	}
	if sh.certainty() != s.opened {
		c = chunk{Part: transcript.Part{Shape: c.Shape, Window: c.Window, Optional: true}, by: c.by}
	}
	if !sh.afford(len(c.Text)) {
		c = chunk{}
	}
	if s.file != nil {
		c = sh.settle(s.file, c)
	}
	s.chunks = append(s.chunks, c)
}

func (sh *shell) print(c chunk) { sh.out.add(sh, c) }

// input is a stream being read. A nil input is the one that the command inherited.
type input struct {
	chunks []chunk
	opened certainty
	// lines holds what read has not taken yet, once it has started.
	lines   []string
	reading bool
}

// drain takes all that is left.
func (sh *shell) drain() []chunk {
	in := sh.in
	if in == nil {
		sh.mayStall()
		return []chunk{{}}
	}
	chunks := in.chunks
	if in.reading {
		chunks = []chunk{ofValue(strings.Join(in.lines, "\n"))}
	}
	in.chunks, in.lines, in.reading = nil, nil, false
	if sh.certainty() != in.opened {
		in.chunks = []chunk{{}}
	}
	return chunks
}

// line takes the next line. It is complete if a line break ended it.
func (in *input) line() (line string, complete answer) {
	if in == nil {
		return hole(anything, "…"), unsure
	}
	if !in.reading {
		in.lines = splitOutsideHoles(joinValue(in.chunks), func(b byte) bool { return b == '\n' })
		in.reading = true
		if len(in.lines) > 2 && isUnlisted(in.lines[len(in.lines)-2]) {
			in.lines = slices.Insert(in.lines, 0, in.lines[len(in.lines)-2]) // the unlisted names may come first too
		}
	}
	line = in.lines[0]
	if hasHole(line, anything) || hasHole(line, neverSet) {
		in.lines = []string{hole(anything, "…")} // a hole may span any number of lines
		return hole(anything, spelled(line)), unsure
	}
	if len(in.lines) == 1 {
		in.lines = []string{""}
		return line, no
	}
	in.lines = in.lines[1:]
	if isVague(line) {
		return line, unsure
	}
	return line, yes
}

// more reports whether reading on can tell anything new.
func (in *input) more() bool {
	return in.reading && (len(in.lines) > 1 || len(in.lines) == 1 && in.lines[0] == "")
}
