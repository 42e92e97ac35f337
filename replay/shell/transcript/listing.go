package transcript

import (
	"strconv"
	"strings"

	"example.com/recover/evidence"
)

// Listing is the output of ls, find or another program that prints a name on each line.
type Listing struct {
	// Names resolves a name that is listed under the heading folder, or under none.
	Names func(folder, name string) evidence.Path
	// Files says that only regular files are listed; Long, that the lines are those of ls -l.
	Files, Long bool
	// Headed says that "folder:" lines divide the listing.
	Headed bool
}

func (l Listing) read(s Stretch, w Window) []Finding {
	if l.Headed && (!w.FromStart() || len(w.Ranges) > 1) {
		return nil
	}
	if l.Headed {
		s.Tail = ""
	}
	var found []Finding
	folder := ""
	s.eachLine(func(line string, _ evidence.Hidden) {
		line = strings.TrimSuffix(line, "\r")
		if heading, ok := strings.CutSuffix(line, ":"); ok && l.Headed {
			folder = heading
			return
		}
		name, facts := line, []evidence.Fact{evidence.Exists{}}
		if l.Long {
			name, facts = longRow(line)
		} else if !l.Files && !NamedLikeFile(name) || strings.Contains(name, "  ") {
			return
		}
		// Messages, terminal columns and colours are not names.
		if name == "" || strings.Contains(name, ": ") || strings.ContainsAny(name, "\t\x1b\ufffd'") || name[0] == ' ' {
			return
		}
		if path := l.Names(folder, name); path != "" {
			for _, fact := range facts {
				found = append(found, Finding{path, fact})
			}
		}
	})
	return found
}

// longRow reads a regular file's line of ls -l: mode, links, owners, size, a date of three words, and the name.
func longRow(line string) (name string, facts []evidence.Fact) {
	if len(line) < 10 || line[0] != '-' || strings.Trim(line[1:10], "rwxsStT-") != "" {
		return "", nil
	}
	var fields []string
	for rest := line; rest != "" && len(fields) < 10; {
		var field string
		field, rest, _ = strings.Cut(strings.TrimLeft(rest, " "), " ")
		fields = append(fields, field)
		if n := len(fields); n >= 6 && isDate(fields[n-3], fields[n-2], fields[n-1]) {
			facts = []evidence.Fact{evidence.Exists{}, evidence.Mode{Executable: line[3] == 'x' || line[3] == 's'}}
			if size, err := strconv.Atoi(fields[n-4]); err == nil {
				facts = append(facts, evidence.Size{Count: size, Unit: evidence.Bytes})
			}
			return rest, facts
		}
	}
	return "", nil
}

func isDate(a, b, clock string) bool {
	number := func(s string) bool { return s != "" && strings.Trim(s, "0123456789:.") == "" }
	day, month := a, b
	if !number(day) {
		day, month = b, a
	}
	return number(day) && len(day) <= 3 && !number(month) && number(clock) && (len(clock) == 4 || len(clock) == 5 && clock[2] == ':')
}

const (
	fileExtensions = " astro bash bat c cc cfg cjs clj conf cpp cs css csv dart env ex exs gif go gradle graphql h hpp hs htm html ico ini ipynb java jpeg jpg" +
		" js json jsonc jsonl jsx kt less lock lua m md mdx mjs mod mts pdf php pl png prisma properties proto ps1 py pyi r rb rs rst sass scala scss" +
		" sh sql sum svelte svg swift tex tf toml ts tsv tsx txt vue webp xml yaml yml zig zsh "
	fileNames = " .dockerignore .editorconfig .gitattributes .gitignore .npmrc .prettierrc Dockerfile Gemfile LICENSE Makefile Procfile README Rakefile "
)

// NamedLikeFile tells files from folders in a listing that does not.
func NamedLikeFile(name string) bool {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	dot := strings.LastIndexByte(name, '.')
	return dot > 0 && strings.Contains(fileExtensions, " "+name[dot+1:]+" ") || name != "" && strings.Contains(fileNames, " "+name+" ")
}

// measureLong is the length of the lines of ls -l at the start of a text.
func measureLong(text string) (n int) {
	for line := range strings.Lines(text) {
		total := n == 0 && strings.HasPrefix(line, "total ")
		if name, _ := longRow("-" + line[1:]); !total && (name == "" || !strings.Contains("-dlbcps", line[:1])) {
			break
		}
		n += len(line)
	}
	return n
}

// listsAgain reports whether the next output may be a listing too.
func listsAgain(later []Part) bool {
	if len(later) == 0 {
		return false
	}
	_, content := later[0].Shape.(Content)
	return !content
}
