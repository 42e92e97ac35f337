package synth

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
)

// writer makes up text that compresses about as well as source code and prose do.
type writer struct {
	dice      *rand.Rand
	functions int
}

var vocabulary = sync.OnceValue(func() []string {
	return strings.Fields(`the value error name path file state result context config request session order item index count
		store check build parse format write read open close update create remove list buffer client server message option
		handler worker queue cache token record event status report filter limit offset length source target parent child
		branch commit version header payload retry timeout signal stream cursor window border column schema invoice price`)
})

// word favours the start of the vocabulary.
func (w *writer) word() string {
	return vocabulary()[w.dice.IntN(1+w.dice.IntN(len(vocabulary())))]
}

// words gives at least size bytes.
func (w *writer) words(size int, separator string) string {
	var text strings.Builder
	for text.WriteString(w.word()); text.Len() < size; text.WriteString(w.word()) {
		text.WriteString(separator)
	}
	return text.String()
}

func (w *writer) prose(words int) string { return "Now " + w.words(6*words, " ") + "." }

// skewed draws a size around a median, with the long tail that real sizes have.
func (w *writer) skewed(median int) int {
	return 1 + int(float64(median)*math.Exp(min(w.dice.NormFloat64(), 3)))
}

// code gives lines of Go-like source. The first starts a function, and no two functions have one name.
func (w *writer) code(count int) []string {
	statements := [...]string{
		"\tif err := %s.%s(ctx); err != nil {\n", "\t\treturn fmt.Errorf(\"%s %s: %%w\", err)\n", "\t%s := s.%s[key]\n",
		"\t// The %s is kept until its %s is done.\n", "\tfor _, %s := range %ss {\n", "\t\t%s = append(all, %s)\n",
	}
	lines := make([]string, count)
	for i := range lines {
		switch roll := w.dice.IntN(len(statements) + 2); {
		case i%16 == 0:
			w.functions++
			lines[i] = fmt.Sprintf("func %s%d(ctx context.Context, %s string) error {\n", w.word(), w.functions, w.word())
		case roll >= len(statements):
			lines[i] = "\t}\n"
		default:
			lines[i] = fmt.Sprintf(statements[roll], w.word(), w.word())
		}
	}
	return lines
}

func (w *writer) testLog(lines int) string {
	var log strings.Builder
	for range lines {
		fmt.Fprintf(&log, "--- PASS: Test_%s (0.%02ds)\n", w.words(20, "_"), w.dice.IntN(30))
	}
	return log.String()
}
