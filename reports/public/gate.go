package public

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"example.com/recover/evidence/redact"
	"example.com/recover/replay"
	"example.com/recover/reports/identity"
	"example.com/recover/reports/inert"
	"example.com/recover/schemas"
)

// LeakError says that a private value was in the finished report. It names the kind, never the value.
type LeakError struct {
	Document string
	Kind     string
}

func (e *LeakError) Error() string {
	return fmt.Sprintf("a private value (%s) would have been in %s, so nothing was written", e.Kind, e.Document)
}

// gate knows what must stay private.
type gate struct {
	redactor redact.Redactor
	private  *identity.Finder
}

// check is the last look at the finished bytes. It trusts nothing about how they were made.
func (g gate) check(report *Report, documents []document) error {
	for _, d := range documents {
		if strings.HasSuffix(d.name, ".json") && schemas.Validate(schemaName, []byte(d.text)) != nil {
			return &LeakError{d.name, "not in the allowlist"}
		}
		for _, f := range g.redactor.Find(d.text) {
			// A weak password may be a word that every report has.
			if !strings.Contains(fixedText(), d.text[f.Start:f.End]) {
				return &LeakError{d.name, string(identity.Secret)}
			}
		}
	}
	return g.checkNames(report, documents)
}

func (g gate) checkNames(report *Report, documents []document) error {
	// These are random, and so spell short names by chance.
	drawn := []string{report.BundleID, "-"}
	for _, session := range report.Sessions {
		drawn = append(drawn, session.Session, "-")
	}
	for _, step := range report.Timeline {
		drawn = append(drawn, cmp.Or(step.Session, report.BundleID), "-")
	}
	blank := strings.NewReplacer(drawn...)
	for _, d := range documents {
		text := blank.Replace(d.text)
		for _, match := range g.private.Find(text) {
			if !ours(text[match.Start:match.End]) {
				return &LeakError{d.name, string(match.Kind)}
			}
		}
	}
	return nil
}

// fixedText is all the wording that a report can have before any evidence is read.
var fixedText = sync.OnceValue(func() string {
	text := string(schemaSource()) + markdownTemplate + pageTemplate + toHTML(markdownTemplate) +
		// What the renderers and the replacements in notes add.
		"<ul></ul><li></li><blockquote></blockquote><div><table></table></div><tr></tr><th></th><td></td><h1></h1><h2></h2>" +
		`<strong></strong><code></code> class min h days versions fragments calls &amp; &lt; &gt; \n \t ` +
		"REDACTED known value user host name project branch digest path folder address time"
	for _, reason := range replay.Reasons() {
		text += " " + string(reason) + " " + reason.Explain()
	}
	return text
})

var (
	wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|[0-9]+|[^\x00-\x7f]`) })
	fixedWords  = sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for _, word := range wordPattern().FindAllString(fixedText(), -1) {
			words[strings.ToLower(word)] = true
		}
		return words
	})
)

// ours reports whether text is made of the report's fixed wording and of counts.
// Without this, a user named "report" or a file named "missing" would block every report.
func ours(text string) bool {
	const longestCount = 7
	if strings.ContainsAny(text, `/\`) {
		return strings.Contains(strings.ToLower(fixedText()), strings.ToLower(text))
	}
	for _, word := range wordPattern().FindAllString(text, -1) {
		if !fixedWords()[strings.ToLower(word)] && (word[0] < '0' || word[0] > '9' || len(word) > longestCount) {
			return false
		}
	}
	return true
}

// privateForms are private in notes whether or not the evidence has them. The group's name replaces it.
var privateForms = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?P<address>[\pL\pN._%+-]+@[\pL][\pL\pN.-]*[\pL\pN])` +
		`|(?:^|[\s"'(=\x60]|file://)(?P<path>(?:~?/|[A-Za-z]:[\\/]|\\\\)[^\s"'\x60)]*[^\s"'\x60).,:;])` +
		`|\b(?P<digest>[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:xdigit:]]{12,})\b` +
		`|\b(?P<time>\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.]*\d(?:Z|[+-]\d\d:?\d\d)?)?|\d\d?:\d\d(?::\d\d)?\b)`)
})

// clean makes the user's own narrative fit to publish.
func (g gate) clean(notes string) string {
	var out strings.Builder
	notes = strings.TrimSpace(strings.TrimPrefix(notes, "\ufeff"))
	done := 0
	for _, f := range g.redactor.Find(notes) {
		if len(g.private.Find(redact.Marker(f.Kind))) > 0 {
			f.Kind = redact.KnownValue // the kind's own name would tell
		}
		out.WriteString(g.withoutNames(notes[done:f.Start]) + redact.Marker(f.Kind))
		done = f.End
	}
	return inert.Lines(out.String() + g.withoutNames(notes[done:]))
}

func (g gate) withoutNames(text string) string {
	var out strings.Builder
	done := 0
	for _, groups := range privateForms().FindAllStringSubmatchIndex(text, -1) {
		for i, name := range privateForms().SubexpNames() {
			if name != "" && groups[2*i] >= 0 {
				out.WriteString(g.withoutKnown(text[done:groups[2*i]]) + "[" + name + "]")
				done = groups[2*i+1]
			}
		}
	}
	return out.String() + g.withoutKnown(text[done:])
}

func (g gate) withoutKnown(text string) string {
	var out strings.Builder
	done := 0
	for _, m := range g.private.Find(text) {
		// A folder named "changes" is no reason to lose that word, but a person's name always goes.
		if (m.Kind == identity.File || m.Kind == identity.Folder || m.Kind == identity.Path) && ours(text[m.Start:m.End]) {
			continue
		}
		out.WriteString(text[done:m.Start] + "[" + string(m.Kind) + "]")
		done = m.End
	}
	return out.String() + text[done:]
}
