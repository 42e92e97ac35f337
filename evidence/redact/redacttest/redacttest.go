// Package redacttest makes up secrets from a seed, so that no test needs one in its source.
package redacttest

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode"

	"github.com/betterleaks/betterleaks/config"
)

// Alphabets for Generator.String.
const (
	Hex    = "0123456789abcdef"
	Base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	Base64 = Base62 + "+/"
)

// Sample is a text with a secret in it.
type Sample struct{ Name, Text, Secret string }

// Generator draws secrets.
type Generator struct{ random *rand.Rand }

// New starts a generator. One seed always gives the same secrets.
func New(seed uint64) Generator { return Generator{rand.New(rand.NewPCG(seed, 0))} }

// String draws n characters.
func (g Generator) String(alphabet string, n int) string {
	drawn := make([]byte, n)
	for i := range drawn {
		drawn[i] = alphabet[g.random.IntN(len(alphabet))]
	}
	return string(drawn)
}

// Token draws an access token that is recognised with nothing around it.
func (g Generator) Token() string { return "gh" + "p_" + g.String(Base62, 36) }

// KeyBlock draws an armoured private key of some lines.
func (g Generator) KeyBlock(lines int) (header, body, footer string) {
	for range lines {
		body += g.String(Base64, 64) + "\n"
	}
	const label = " RSA PRIVATE" + " KEY-----\n"
	return "-----BEGIN" + label, body + g.String(Base64, 22) + "==\n", "-----END" + label
}

// Everyday draws secrets of no provider's format, in the places where people put them.
func (g Generator) Everyday() []Sample {
	token := func() string {
		return g.String([]string{Hex, Base62, Base62[:26] + Base62[52:], Base64}[g.random.IntN(4)], 24+g.random.IntN(40))
	}
	password := func() string {
		return g.String(Base62, 7) + g.String("!#*+^", 1) + g.String(Base62, 1+g.random.IntN(9))
	}
	var samples []Sample
	add := func(draw func() string, layouts ...string) {
		for _, layout := range layouts {
			secret := draw()
			samples = append(samples, Sample{layout, fmt.Sprintf(layout, secret), secret})
		}
	}
	add(token, `API_KEY=%s`, `export SESSION_SECRET="%s"`, `{"access_token": "%s"}`, `  client_secret: %s`,
		`const signingKey = '%s';`, `aws_secret_access_key = %s`, `<apiKey>%s</apiKey>`, `deploy --token %s --yes`,
		`Authorization: Bearer %s`, `curl -H "Authorization: Basic %s" https://svc.internal`, `{"authorization": "Token %s"}`,
		`curl -H 'X-Api-Key: %s' https://svc.internal`, `https://svc.internal/v1?page=2&api_key=%s`, `Cookie: theme=dark; sid=%s`,
		`//registry.internal/:_authToken=%s`, `api_key: str = "%s"`, `os.Setenv("SERVICE_TOKEN", "%s")`)
	add(password, `password = "%s"`, `DB_PASSWORD=%s`, `  password: %s`, `{"passwd": "%s", "user": "app"}`,
		`postgres://app:%s@db.internal:5432/main`, `redis://:%s@cache.internal`, `curl -u deploy:%s https://svc.internal`,
		`Server=db;Uid=app;Pwd=%s;`, `smtp.login(user, "%s")`, `mysql --password=%s main`)
	header, body, footer := g.KeyBlock(6)
	return append(samples, Sample{"key", header + body + footer, body},
		Sample{"key without its end", header + body[:150], body[:150]}, Sample{"key without its start", body[70:] + footer, body[70:]})
}

// Providers draws one match of each of betterleaks' provider rules, from the rule's own expression.
func (g Generator) Providers(rules *config.Config) []Sample {
	var samples []Sample
	for _, rule := range rules.GetOrderedRules() {
		if rule.Regex == nil || rule.SkipReport || strings.HasPrefix(rule.RuleID, "generic-") || strings.HasPrefix(rule.RuleID, "curl-") {
			continue
		}
		sample := g.match(rule)
		for _, component := range rule.Components {
			sample.Text += "\n" + g.match(rules.Rules[component.RuleID]).Text
		}
		samples = append(samples, sample)
	}
	return samples
}

func (g Generator) match(rule config.Rule) Sample {
	tree, _ := syntax.Parse(rule.Regex.String(), syntax.Perl)
	pattern := regexp.MustCompile(rule.Regex.String())
	for range 1000 {
		var text strings.Builder
		g.spell(&text, tree)
		groups := pattern.FindStringSubmatch(text.String())
		if groups == nil {
			continue
		}
		sample := Sample{rule.RuleID, text.String(), groups[0]}
		for _, group := range groups[min(max(rule.SecretGroup, 1), len(groups)):] {
			if group != "" {
				sample.Secret = group
				break
			}
		}
		for _, keyword := range rule.Keywords {
			if strings.Contains(strings.ToLower(sample.Text), keyword) {
				return sample
			}
		}
		sample.Text = "# " + rule.Keywords[0] + "\n" + sample.Text
		return sample
	}
	panic("no match drawn for " + rule.RuleID)
}

func (g Generator) spell(text *strings.Builder, re *syntax.Regexp) {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			text.WriteString(strings.ToLower(string(re.Rune)))
		} else {
			text.WriteString(string(re.Rune))
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteString(g.String("     _=:abXY12", 1))
	case syntax.OpCharClass:
		var members []byte
		for i := 0; i < len(re.Rune); i += 2 {
			for c := re.Rune[i]; c <= min(re.Rune[i+1], '~'); c++ {
				if unicode.IsPrint(c) || c == '\n' || c == '\r' {
					members = append(members, byte(c))
				}
			}
		}
		text.WriteString(g.String(string(members), 1))
	case syntax.OpAlternate:
		g.spell(text, re.Sub[g.random.IntN(len(re.Sub))])
		return
	case syntax.OpQuest:
		times = g.random.IntN(2)
	case syntax.OpStar:
		times = g.random.IntN(3)
	case syntax.OpPlus:
		times = 1 + g.random.IntN(24)
	case syntax.OpRepeat:
		spread := 24
		if re.Max >= 0 {
			spread = min(spread, re.Max-re.Min)
		}
		times = re.Min + g.random.IntN(spread+1)
	}
	for range times {
		for _, sub := range re.Sub {
			g.spell(text, sub)
		}
	}
}

// Encodings are the ways in which a record may hold a text, by name. Each maps the sample's secret too.
func Encodings(s Sample) map[string]Sample {
	quote := func(text string) string {
		quoted, _ := json.Marshal(text)
		return string(quoted[1 : len(quoted)-1])
	}
	whole := func(encoded string) Sample { return Sample{s.Name, "blob " + encoded + "\n", encoded} }
	percent := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	return map[string]Sample{
		"plain":   {s.Name, "first line\n" + s.Text + "\nlast line\n", s.Secret},
		"json":    {s.Name, `{"out":"` + quote("first line\n"+s.Text+"\n") + `"}`, quote(s.Secret)},
		"percent": {s.Name, "state=%20" + percent(s.Text) + "\n", percent(s.Secret)},
		"base64":  whole(base64.StdEncoding.EncodeToString([]byte("first line\n" + s.Text + "\n"))),
		"hex":     whole(hex.EncodeToString([]byte("first line\n" + s.Text + "\n"))),
	}
}

// Shows reports whether text still has the secret, or any twelve bytes on end of it.
// Space does not count, and nor do markers: a kind may share a token's prefix.
func Shows(text, secret string) bool {
	text = marker().ReplaceAllString(text, "\x00")
	text, secret = strings.Join(strings.Fields(text), ""), strings.Join(strings.Fields(secret), "")
	piece := min(len(secret), 12)
	for i := 0; i+piece <= len(secret); i++ {
		if strings.Contains(text, secret[i:i+piece]) {
			return true
		}
	}
	return false
}

var marker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[REDACTED:[a-z0-9.-]+]`) })
