package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// roll is the known files that a listing has to name.
type roll struct {
	by    *command
	files func() []evidence.Path
	// most is the number of lines at which head or tail cuts the listing, or 0.
	most int
}

// cutTo is what is left of a roll behind a filter.
func (r *roll) cutTo(window transcript.Window) *roll {
	most := window.Last
	if len(window.Ranges) == 1 && window.FromStart() {
		most = window.Ranges[0].To
	}
	if r == nil || most == 0 || r.most != 0 {
		return nil
	}
	return &roll{r.by, r.files, most}
}

// operandRoll is the roll of a program that names each file which a glob gave it.
func (c *command) operandRoll(operands []string) *roll {
	computed := func(word *syntax.Word) bool { return plaintext.Mentions(written(word), "$", "`", "**") }
	if c.site == nil || len(operands) < 2 || c.site.Args[0].Lit() != c.word || slices.ContainsFunc(c.site.Args, computed) {
		return nil
	}
	var files []evidence.Path
	for _, name := range operands {
		if path := c.resolveLink(name); c.kind(path) == world.File {
			files = append(files, path)
		}
	}
	return &roll{by: c, files: func() []evidence.Path { return files }}
}

// mostMissing is how many files a listing can take out of the project. If more are gone, that is the loss to recover from.
const mostMissing = 3

// callRoll finds the files that were deleted or renamed by hand. The other known names confirm that it is the right folder.
func (p *pass) callRoll(r *roll) {
	out := p.run.Output
	if r == nil || out.Cut || r.by.doubtful || r.by.changed() || r.most > 0 && strings.Count(out.Text, "\n")+2 >= r.most ||
		strings.Contains(out.Text, r.by.name+": ") || strings.Contains(out.Text, "REDACTED") {
		return
	}
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(out.Text), notInName) {
		words[word] = true
	}
	var missing []world.Effect
	shown := 0
	for _, path := range r.files() {
		switch name := strings.ToLower(path.Base()); {
		case words[name]:
			shown++
		case len(missing) > mostMissing:
			return
		case p.Root.Contains(path) && !strings.ContainsFunc(name, notInName) && !strings.Contains(strings.ToLower(out.Text), name):
			missing = append(missing, world.Observe{Path: path, Fact: evidence.Absent{}})
		}
	}
	if len(missing) <= min(shown, mostMissing) {
		r.by.findings = append(r.by.findings, missing...)
	}
}

// notInName is true of the characters that a listing may quote or respell.
func notInName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '_' && r != '-'
}

// checkHeld casts doubt on a file that lacks a line which a search without line numbers found in it.
func (c *command) checkHeld(part transcript.Part, stretch transcript.Stretch) {
	shape, ok := part.Shape.(transcript.Content)
	if !ok || shape.Numbered || !part.Window.Sieved || !stretch.Alone || stretch.Noisy || stretch.Cut || c.changed() {
		return
	}
	data, exact := c.disk.Read(shape.Path).Exact()
	if !exact || !plaintext.IsASCII(data) && !plaintext.IsASCII(stretch.Text) || !isKnown(data) || strings.Contains(stretch.Text, "REDACTED") {
		return
	}
	held := map[string]bool{"": true}
	for line := range strings.Lines(data) {
		held[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(stretch.Text) {
		if !held[strings.TrimSpace(line)] {
			c.findings = append(c.findings, world.Doubt{Path: shape.Path, Why: text.UnseenChange, KeepsForm: true})
			return
		}
	}
}

// checkTallies casts doubt on a file in which grep -c counted other than the replay does.
func (c *command) checkTallies(part transcript.Part, stretch transcript.Stretch) {
	if tallies, ok := part.Shape.(transcript.Tallies); ok && part.Window.All() && stretch.Alone && !stretch.Cut {
		disputed, _ := tallies.Disputed(stretch.Text)
		for _, path := range disputed {
			c.findings = append(c.findings, world.Doubt{Path: path, Why: text.UnseenChange, KeepsForm: true})
		}
	}
}
