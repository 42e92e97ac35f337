package reports

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"example.com/recover/evidence/redact"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
)

const (
	cluesPerKind   = 3
	excerptContext = 2
	excerptWidth   = 300
)

// clue is a text that names a file which has to be rebuilt.
type clue struct {
	kind, source, text string
	// word is how it names the file.
	word string
}

// findClues reads each prompt, plan and test once, however many files are wanted.
func findClues(wanted []replay.File, result *replay.Result, intents []project.Intent) map[string][]clue {
	if len(wanted) == 0 {
		return nil
	}
	byName, byStem := make(map[string][]string), make(map[string][]string)
	for _, file := range wanted {
		name := path.Base(file.Path)
		byName[name] = append(byName[name], file.Path)
		if stem := strings.TrimSuffix(name, path.Ext(name)); len(stem) > 2 {
			byStem[stem] = append(byStem[stem], file.Path)
		}
	}
	clues := make(map[string][]clue)
	for _, fragment := range result.Fragments {
		clues[fragment.Path] = []clue{{kind: "Pieces of it are in fragments/, under", text: fragment.Path}}
	}
	var prose, tests []clue
	for _, intent := range slices.Backward(intents) {
		prose = append(prose, clue{kind: fmt.Sprintf("A %s names it (%s)", intent.Kind, cmp.Or(intent.Time.String(), "no time")), text: intent.Text})
	}
	for _, file := range result.Files {
		if isTest(file.Path) {
			tests = append(tests, clue{kind: "A test names it", source: file.Path, text: file.Content})
		}
	}
	addMentions(clues, prose, byName, "._-")
	addMentions(clues, tests, byStem, "_-")
	return clues
}

// addMentions gives each file the first few texts that hold one of its words, which may have joiners inside.
func addMentions(clues map[string][]clue, texts []clue, files map[string][]string, joiners string) {
	separates := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(joiners, r)
	}
	mentions := make(map[string][]int)
	for i, text := range texts {
		// The name of a test, as in cart_test.go, may be all that ties it to its subject.
		subject := strings.NewReplacer("_test", " ", "test_", " ", "_spec", " ").Replace(path.Base(text.source))
		for word := range strings.FieldsFuncSeq(subject+"\n"+text.text, separates) {
			word = strings.TrimRight(word, ".")
			if files[word] == nil || len(mentions[word]) == cluesPerKind || slices.Contains(mentions[word], i) {
				continue
			}
			mentions[word], text.word = append(mentions[word], i), word
			for _, file := range files[word] {
				if file != text.source {
					clues[file] = append(clues[file], text)
				}
			}
		}
	}
}

func isTest(file string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(file), func(r rune) bool { return !unicode.IsLetter(r) }),
		func(word string) bool { return word == "test" || word == "tests" || word == "spec" })
}

// excerpt gives the lines around the mention. It redacts first, because a secret that is cut cannot be recognised.
func (c clue) excerpt(redactor redact.Redactor) []string {
	lines := strings.Split(strings.TrimSpace(redactor.Text(c.text)), "\n")
	at := max(slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, c.word) }), 0)
	lines = lines[max(at-excerptContext, 0):min(at+excerptContext+1, len(lines))]
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
		if len(line) > excerptWidth {
			from := max(strings.Index(line, c.word)-excerptWidth/2, 0)
			lines[i] = "…" + strings.ToValidUTF8(line[from:min(from+excerptWidth, len(line))], "") + "…"
		}
	}
	if c.source != "" {
		return append([]string{c.source + ":"}, lines...)
	}
	return lines
}
