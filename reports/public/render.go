package public

import (
	_ "embed"
	"fmt"
	"html"
	"slices"
	"strings"
	"text/template"

	"example.com/recover/reports/inert"
)

var (
	//go:embed report.md.tmpl
	markdownTemplate string
	//go:embed page.html
	pageTemplate string
)

// document is one format of a report.
type document struct{ name, text string }

func (r *Report) render() ([]document, error) {
	var markdown, asJSON strings.Builder
	parsed, err := template.New("").Funcs(template.FuncMap{
		"say": wording, "has": slices.Contains[[]Code], "session": r.session, "agent": r.agent, "offset": spellOffset, "count": count, "quote": quote,
		"mixed": r.mixed, "mostIncidents": func() int { return mostIncidents },
		"capital": func(text string) string { return strings.ToUpper(text[:1]) + text[1:] },
	}).Parse(markdownTemplate)
	if err == nil {
		err = parsed.Execute(&markdown, r)
	}
	if err == nil {
		err = inert.JSON(&asJSON, r)
	}
	page := strings.Replace(pageTemplate, "<!-- report -->\n", toHTML(markdown.String()), 1)
	return []document{{"report.json", asJSON.String()}, {"report.html", page}, {"report.md", markdown.String()}}, err
}

func (r *Report) session(pseudonym string) Session {
	if i := slices.IndexFunc(r.Sessions, func(s Session) bool { return s.Session == pseudonym }); i >= 0 {
		return r.Sessions[i]
	}
	return Session{Agent: other, Version: "unknown"}
}

func (r *Report) agent(pseudonym string) string {
	s := r.session(pseudonym)
	return strings.TrimSuffix(wording("agent", s.Agent)+" "+s.Version, " unknown")
}

// mixed reports whether each session must be told with its agent, since the summary does not speak for all.
func (r *Report) mixed() bool {
	return r.Failure == nil || slices.ContainsFunc(r.Sessions, func(s Session) bool {
		return s.Agent != r.Sessions[0].Agent || s.Version != r.Sessions[0].Version
	})
}

func spellOffset(minutes *int) string {
	switch {
	case minutes == nil:
		return "unknown"
	case *minutes < hour:
		return fmt.Sprintf("+%d min", *minutes)
	case *minutes < 2*day:
		return fmt.Sprintf("+%d h", *minutes/hour)
	}
	return fmt.Sprintf("+%d days", *minutes/day)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// quote keeps the notes from opening a tag or a comment, or loading an image.
func quote(notes string) string {
	return "> " + strings.NewReplacer("&", "&amp;", "<", "&lt;", "![", "!&#91;", "\n", "\n> ").Replace(notes)
}

// toHTML converts the little Markdown that the template uses, so that the page and the text cannot differ.
func toHTML(markdown string) string {
	var out strings.Builder
	for block := range strings.SplitSeq(strings.TrimSpace(markdown), "\n\n") {
		lines := strings.Split(strings.Trim(block, "\n"), "\n")
		switch lead, rest, _ := strings.Cut(lines[0], " "); lead {
		case "#", "##":
			fmt.Fprintf(&out, "<h%d>%s</h%[1]d>\n", len(lead), inline(rest))
		case "-":
			out.WriteString("<ul>\n")
			for _, line := range lines {
				fmt.Fprintf(&out, "<li>%s</li>\n", inline(line[len("- "):]))
			}
			out.WriteString("</ul>\n")
		case ">":
			notes := strings.ReplaceAll(strings.Join(lines, "\n")[len("> "):], "\n> ", "\n")
			fmt.Fprintf(&out, "<blockquote>%s</blockquote>\n", html.EscapeString(html.UnescapeString(notes)))
		case "|":
			writeTable(&out, lines)
		default:
			fmt.Fprintf(&out, "<p>%s</p>\n", inline(block))
		}
	}
	return out.String()
}

func writeTable(out *strings.Builder, lines []string) {
	cells := func(line string) []string { return strings.Split(strings.Trim(line, "|"), "|") }
	rules, tag := cells(lines[1]), "th"
	out.WriteString("<div><table>\n")
	for _, line := range slices.Delete(lines, 1, 2) {
		out.WriteString("<tr>")
		for i, cell := range cells(line) {
			class := ""
			if i < len(rules) && strings.HasSuffix(rules[i], ":") {
				class = ` class="number"`
			}
			fmt.Fprintf(out, "<%s%s>%s</%[1]s>", tag, class, inline(strings.TrimSpace(cell)))
		}
		out.WriteString("</tr>\n")
		tag = "td"
	}
	out.WriteString("</table></div>\n")
}

func inline(text string) string {
	text = html.EscapeString(text)
	for _, mark := range [...][2]string{{"**", "strong"}, {"`", "code"}} {
		for strings.Count(text, mark[0]) >= 2 {
			text = strings.Replace(text, mark[0], "<"+mark[1]+">", 1)
			text = strings.Replace(text, mark[0], "</"+mark[1]+">", 1)
		}
	}
	return text
}
