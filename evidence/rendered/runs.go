package rendered

import (
	"strings"

	"example.com/recover/evidence"
)

// Runs gathers numbered lines into a view for each run of consecutive numbers.
type Runs struct {
	views  []evidence.View
	text   strings.Builder
	first  int
	next   int
	hidden evidence.Hidden
	open   bool
}

// Add takes one line, with its line break if it has one.
func (r *Runs) Add(number int, line string, hidden evidence.Hidden) {
	if !r.open || number != r.next || hidden != r.hidden {
		r.End()
		r.first, r.hidden, r.open = max(number, 0), hidden, true
	}
	r.text.WriteString(line)
	r.next = number + 1
}

// End closes the present run, and gives the views so far.
func (r *Runs) End() []evidence.View {
	if r.open {
		r.views = append(r.views, evidence.View{Text: r.text.String(), First: r.first, Hidden: r.hidden})
	}
	r.text, r.open = strings.Builder{}, false
	return r.views
}

// Next is the number that would continue the last run.
func (r *Runs) Next() int { return r.next }
