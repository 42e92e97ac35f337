package public

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/recover/schemas"
)

const other Code = "other"

// codeList is one of the schema's lists. Those with wording are spelled as OneOf.
type codeList struct {
	Enum  []Code
	OneOf []struct {
		Const Code
		Title string
	}
}

func schemaSource() []byte {
	source, err := schemas.Source(schemaName)
	if err != nil {
		panic(err) // it is compiled in
	}
	return source
}

var codeLists = sync.OnceValue(func() map[string]codeList {
	var schema struct {
		Lists map[string]codeList `json:"$defs"`
	}
	if err := json.Unmarshal(schemaSource(), &schema); err != nil {
		panic(err)
	}
	return schema.Lists
})

func codesOf(list string) []Code {
	codes := slices.Clone(codeLists()[list].Enum)
	for _, choice := range codeLists()[list].OneOf {
		codes = append(codes, choice.Const)
	}
	return codes
}

// allowed is the way in for a recorded word: as itself if the list has it, and as "other" if not.
func allowed(list, recorded string) Code {
	if slices.Contains(codesOf(list), Code(recorded)) {
		return Code(recorded)
	}
	return other
}

func wording(list string, code Code) string {
	for _, choice := range codeLists()[list].OneOf {
		if choice.Const == code {
			return choice.Title
		}
	}
	return string(code)
}

var versionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^v?(\d{1,3}\.\d{1,4}\.\d{1,4}\b(?:-(?:alpha|beta|rc|preview)\b(?:\.\d{1,3}\b)?)?)`)
})

// releaseOf leaves off a build's suffix, which may name a branch, a commit or a day.
func releaseOf(version string) string {
	if groups := versionPattern().FindStringSubmatch(version); groups != nil {
		return groups[1]
	}
	return "unknown"
}

var extensions = [...]struct {
	fileType Code
	all      string
}{
	{"C and C++", "c h cc cpp cxx hpp"}, {"C#", "cs"}, {"CSS", "css scss sass less"}, {"Go", "go"}, {"HTML", "html htm"},
	{"Java", "java"}, {"JavaScript", "js jsx mjs cjs"}, {"Kotlin", "kt kts"}, {"Markdown", "md mdx"}, {"PHP", "php"},
	{"Python", "py pyi"}, {"Ruby", "rb"}, {"Rust", "rs"}, {"Shell", "sh bash zsh ps1"}, {"SQL", "sql"}, {"Swift", "swift"},
	{"TypeScript", "ts tsx mts cts"},
}

// fileTypeOf counts every hidden file as other, since those are settings whatever their language.
func fileTypeOf(file string) Code {
	if extension := strings.ToLower(path.Ext(file)); extension != "" && !strings.Contains("/"+file, "/.") {
		for _, known := range extensions {
			if slices.Contains(strings.Fields(known.all), extension[1:]) {
				return known.fileType
			}
		}
	}
	return other
}

func magnitudeOf(count int) Code {
	ranges := codesOf("magnitude")
	digits := 0
	for ; count > 0; count /= 10 {
		digits++
	}
	return ranges[min(digits, len(ranges)-1)]
}
