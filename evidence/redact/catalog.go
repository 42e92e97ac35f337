package redact

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/pelletier/go-toml/v2"
)

// catalog is the built-in detectors, by the keywords that wake them.
type catalog struct {
	keywords *WordSet
	triggers []trigger
	kinds    map[Kind]bool
}

// trigger is what one keyword wakes.
type trigger struct {
	rules    []*rule
	scanners []scanner
}

// scanner looks for a secret by its surroundings, given a keyword at text[at:after].
type scanner func(text string, at, after int) (Finding, bool)

// preview is how much of a value it takes to judge it.
const preview = 256

// previewed makes a scanner read a long value to its end only if its beginning is secret.
// Otherwise a line of keywords would be read again from each of them.
func previewed(scan scanner) scanner {
	return func(text string, at, after int) (Finding, bool) {
		limit := min(len(text), after+preview)
		f, ok := scan(text[:limit], at, after)
		if ok && limit < len(text) && f.End > after+preview/2 {
			if whole, ok := scan(text, at, after); ok {
				return whole, true
			}
		}
		return f, ok
	}
}

// replaced are the rules whose keywords are too common for a regular expression. Scanners do their work.
var replaced = []string{
	"generic-api-key", "generic-password", "generic-credential-uri", "aws-secret-access-key",
	"hashicorp-tf-password", "curl-auth-header", "curl-auth-user",
}

var builtIn = sync.OnceValue(func() *catalog {
	triggers := map[string]trigger{}
	scanFor := func(scan scanner, keywords ...string) {
		for _, keyword := range keywords {
			t := triggers[keyword]
			t.scanners = append(t.scanners, scan)
			triggers[keyword] = t
		}
	}
	scanFor(scanCookies, "cookie")
	scanFor(previewed(scanAssignment), "access", "auth", "api", "cred", "key", "secret", "token", "pass", "psw", "pwd", "_pw", "-pw", ".pw")
	scanFor(scanLoginCall, "login", "log_in", "authenticate")
	scanFor(previewed(scanAuthorization), "authorization")
	scanFor(scanBearer, "bearer ")
	scanFor(scanURL, "://")
	scanFor(scanUserFlag, " -u", " --user")
	scanFor(scanKeyBlock, "-----begin", "---- begin", "putty-user-key-file-")
	scanFor(scanKeyTail, "-----end")

	c := &catalog{kinds: map[Kind]bool{}}
	for _, r := range append(providerRules(), extraRules()...) {
		c.kinds[r.ID] = true
		for _, keyword := range r.Keywords {
			t := triggers[keyword]
			t.rules = append(t.rules, r)
			triggers[keyword] = t
		}
	}
	c.keywords = NewWordSet(slices.Sorted(maps.Keys(triggers)))
	for _, keyword := range c.keywords.words {
		c.triggers = append(c.triggers, triggers[keyword])
	}
	return c
})

// providerRules reads from betterleaks' rule file only what it takes to wake a rule, which then decodes its own table.
// Decoding them all would take a third of the time that the guard has.
func providerRules() (rules []*rule) {
	const header = "\n[[rules]]\n"
	for _, table := range strings.Split(config.DefaultConfig, header)[1:] {
		id := quotedBetween("\n"+table[:min(len(table), preview)], "\nid = ", "\n")
		r := &rule{ID: Kind(strings.Join(id, "")), Keywords: quotedBetween(table, "\nkeywords = [", "]\n"), table: table}
		if r.ID == "kubernetes-secret-yaml" {
			r.Keywords = []string{"kind: secret", "kind:secret", `kind: "secret`, "kind: 'secret"}
		}
		unreported := strings.Contains(table, "\nskipReport = true") && !secretPart(r.ID)
		if strings.Contains(table, "\nregex = ") && !unreported && !slices.Contains(replaced, string(r.ID)) {
			rules = append(rules, r)
		}
	}
	return rules
}

// quotedBetween gives the strings in double quotes between the first start and the next end.
func quotedBetween(text, start, end string) (values []string) {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	for at := strings.IndexByte(text, '"'); at >= 0; at = strings.IndexByte(text, '"') {
		quoted, err := strconv.QuotedPrefix(text[at:])
		if err != nil {
			break
		}
		value, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		values, text = append(values, value), text[at+len(quoted):]
	}
	return values
}

// decode fills in the rest of a provider's rule.
func (r *rule) decode() {
	if r.table == "" {
		return
	}
	var table struct {
		Regex, Filter string
		SecretGroup   int
	}
	if err := toml.Unmarshal([]byte(r.table), &table); err != nil {
		panic(err) // the file is compiled in
	}
	r.Regex, r.Filter, r.SecretGroup = table.Regex, table.Filter, table.SecretGroup
}

// secretPart tells the secret half of a credential from the host or account name that goes with it.
func secretPart(id Kind) bool {
	return slices.ContainsFunc([]string{"-secret", "-passphrase", "-security-token", "-consumer-key"}, func(end string) bool {
		return strings.HasSuffix(string(id), end)
	})
}

// extraRules cover the tokens of coding agents in all their variants, cut short or not.
func extraRules() []*rule {
	return []*rule{
		{ID: "anthropic-token", Keywords: []string{"sk-ant-"}, Regex: `sk-ant-[a-z]{2,8}\d\d-[\w-]{20,}`},
		{ID: "openai-token", Keywords: []string{"sk-proj-", "sk-svcacct-", "sk-admin-"}, Regex: `sk-(?:proj|svcacct|admin)-[\w-]{32,}`},
		{ID: "google-oauth-token", Keywords: []string{"ya29."}, Regex: `ya29\.[\w.-]{30,}`},
	}
}

// span is a stretch of text.
type span struct{ start, end int }

func (c *catalog) find(text string) []Finding {
	var found []Finding
	var woken []*rule
	windows := map[*rule][]span{}
	hidden := 0 // where the scanners' findings end
	for at, keyword := range c.keywords.In(text) {
		after := at + len(c.keywords.words[keyword])
		for _, scan := range c.triggers[keyword].scanners {
			if at+preview < hidden {
				break
			}
			if f, ok := scan(text, at, after); ok {
				found, hidden = append(found, f), max(hidden, f.End)
			}
		}
		rules := c.triggers[keyword].rules
		if len(rules) == 0 || byChance(text, at, after) {
			continue
		}
		for _, r := range rules {
			if windows[r] == nil {
				woken = append(woken, r)
			}
			windows[r] = r.matcher().cover(windows[r], text, at)
		}
	}
	for _, r := range woken {
		for _, window := range windows[r] {
			found = r.find(found, text, window)
		}
	}
	return found
}

// byChance reports whether a short keyword lies deep in encoded data, where every short keyword turns up.
func byChance(text string, at, after int) bool {
	const deep = 96
	return after-at <= 4 && base64Bytes.start(text, after, deep) == after-deep && base64Bytes.end(text, after, deep) == after+deep
}
