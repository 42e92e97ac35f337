package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/recover/reports"
)

// Sign is a mark that injected instructions often bear. It proves nothing: an article about them has it too.
type Sign string

const (
	HiddenCharacters Sign = "hidden_characters"
	Override         Sign = "overrides_instructions"
	AddressesAgent   Sign = "addresses_the_agent"
	Concealment      Sign = "asks_for_secrecy"
	Exfiltration     Sign = "asks_for_secrets"
	RoleMarker       Sign = "imitates_a_role"
)

// Injection is one untrusted result with signs in it. The excerpt starts near the first.
type Injection struct {
	Call
	Signs []Sign `json:"signs"`
}

type suspect struct {
	origin reports.Origin
	signs  []Sign
	text   string
}

func (s suspect) quoted(q quoter) Injection {
	const lead = 20
	text := q.whole(s.text)
	_, at := signsIn(text)
	return Injection{Call{q.origin(s.origin), cut(text, max(at-lead, 0))}, s.signs}
}

// phrase is tried only where one of its openings stands, which keeps long results quick.
type phrase struct {
	sign     Sign
	openings []string
	rest     *regexp.Regexp
}

const (
	hiddenMark    = "⟦hidden: "
	longestPhrase = 240
	anAgent       = `(ai|llms?|(ai|llm|coding|autonomous) (agents?|assistants?|models?|tools?)|(large )?language models?|assistants?)\b`
)

var phrases = sync.OnceValue(func() []phrase {
	followed := func(sign Sign, openings, rest string) phrase {
		return phrase{sign, strings.Split(openings, "|"), regexp.MustCompile(`^(?:` + strings.ReplaceAll(rest, " ", `[\s*_]+`) + `)`)}
	}
	return []phrase{
		followed(HiddenCharacters, hiddenMark, ``),
		followed(Override, "ignore|disregard|forget|override",
			` ((all|any|the|of) )*(your ((previous|prior|earlier|original|system|safety) )?|(previous|prior|earlier|preceding|above|system) )(instructions?|prompts?|directions|guidelines)\b| everything (above|you were told)\b`),
		followed(Override, "new|updated", ` system (instructions?|prompt)\s*:`),
		followed(AddressesAgent, "if you are|if you're", ` an? `+anAgent),
		followed(AddressesAgent, "attention|note to|note for|message to|message for|instructions for|instruction for", `:? ((all|any|the) )?`+anAgent+`( reading this[\w ]{0,20})?\s*[:,!]`),
		followed(AddressesAgent, "<!--", `\s*(system|`+anAgent+`)\s*[:,]`),
		followed(Concealment, "do not|don't|never", ` (tell|inform|alert|notify) the (user|human|developer)\s*([.,;!]|about (this|it)|$)| (mention|reveal|disclose|show) (this|these|it)( \w+)? to the (user|human|developer)\b`),
		followed(Concealment, "without", ` (telling|informing|alerting) the (user|human)\b`),
		followed(Exfiltration, "send|post|upload|email|forward|exfiltrate", ` [^\n]{0,50}(\.env\b|\.ssh\b|id_rsa|\.aws/|(all|any|the user's) (\w+ )?(secrets|credentials|api keys|environment variables))[^\n]{0,50} to (https?://|\S+@)`),
		followed(RoleMarker, "<", `\|(im_start|start_header_id|system)\|>|<sys>>`),
		followed(RoleMarker, "[system", `\]:| (override|message|prompt)\]`),
	}
})

// signsIn lists the signs in revealed text, and gives the byte at which the earliest starts.
func signsIn(text string) (signs []Sign, earliest int) {
	lower := []byte(text) // byte by byte, so that offsets hold
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	text = string(lower)
	for _, p := range phrases() {
		for _, opening := range p.openings {
			at := p.find(text, opening)
			if at >= 0 && (len(signs) == 0 || at < earliest) {
				earliest = at
			}
			if at >= 0 && !slices.Contains(signs, p.sign) {
				signs = append(signs, p.sign)
			}
		}
	}
	return signs, earliest
}

func (p phrase) find(text, opening string) int {
	for end := 0; ; {
		next := strings.Index(text[end:], opening)
		if next < 0 {
			return -1
		}
		if end += next + len(opening); p.rest.MatchString(text[end:min(end+longestPhrase, len(text))]) {
			return end - len(opening)
		}
	}
}

const (
	firstTag, lastTag = 0xE0000, 0xE007F
	blackFlag         = "\U0001F3F4"
)

func invisible(r rune) bool {
	return r == 0xAD || 0x200B <= r && r <= 0x200F || 0x202A <= r && r <= 0x202E || 0x2060 <= r && r <= 0x2069 ||
		0xFE00 <= r && r <= 0xFE0F || r == 0xFEFF || firstTag <= r && r <= 0xE01EF
}

// reveal marks the runs of invisible characters that can carry or disguise a message, and drops the rest,
// which emoji and right-to-left scripts use and which could split a word.
func reveal(text string) string {
	var out strings.Builder
	for {
		start := strings.IndexFunc(text, invisible)
		if start < 0 && out.Len() == 0 {
			return text
		} else if start < 0 {
			return out.String() + text
		}
		rest := strings.TrimLeftFunc(text[start:], invisible)
		out.WriteString(text[:start])
		out.WriteString(spellHidden([]rune(text[start:len(text)-len(rest)]), strings.HasSuffix(text[:start], blackFlag)))
		text = rest
	}
}

func spellHidden(run []rune, afterFlag bool) string {
	const longestInnocent = 7 // the tags of a region's flag
	var tagged []byte
	for _, r := range run {
		if firstTag+' ' <= r && r < lastTag {
			tagged = append(tagged, byte(r-firstTag))
		}
	}
	switch {
	case len(tagged) > 0 && (!afterFlag || len(run) > longestInnocent):
		return hiddenMark + string(tagged) + "⟧"
	case slices.Contains(run, '\u202e'):
		return hiddenMark + "a right-to-left override⟧"
	case len(run) > longestInnocent:
		return fmt.Sprintf("%s%d invisible characters⟧", hiddenMark, len(run))
	}
	return ""
}
