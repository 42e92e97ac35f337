// Package journal is the bookkeeping that the models of Python, Perl and PowerShell share:
// the effects so far, and the disk as they leave it.
package journal

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/world"
)

// Journal is a Disk that shows the effects added to it.
type Journal struct {
	*world.Overlay
	Effects []world.Effect
	// Unsure says that the script may have stopped already, so that what it does from now on is a Maybe.
	Unsure bool
}

// New starts with no effects.
func New(disk world.Disk) *Journal { return &Journal{Overlay: world.NewOverlay(disk)} }

// Add records effects.
func (j *Journal) Add(effects ...world.Effect) {
	for _, effect := range effects {
		if j.Unsure {
			effect = Maybe(effect)
		}
		j.Apply(effect)
		j.Effects = append(j.Effects, effect)
	}
}

// Maybe wraps an effect that would otherwise claim to be certain.
func Maybe(effect world.Effect) world.Effect {
	switch effect.(type) {
	case world.Maybe, world.Doubt, world.Mismatch, world.RemoveUnknown, world.Bystander:
		return effect
	}
	return world.Maybe{Effect: effect}
}

const maxLinks = 40

// Locate gives the path that name means in dir, through any links. Its last element is followed only if asked.
// The path is unknown if dir is needed and unknown, or if the links loop.
func (j *Journal) Locate(dir evidence.Path, name string, followLast bool) evidence.Path {
	lexical := dir.Resolve(name)
	if lexical == "" || name == "" {
		return ""
	}
	if lexical.Windows() {
		name = string(lexical) // Windows drops ".." before it looks at links
	} else if !strings.HasPrefix(name, "/") {
		name = string(dir) + "/" + name
	}
	if strings.HasPrefix(string(lexical), "//") {
		return lexical
	}
	at, rest := root(name)
	for links := 0; rest != ""; {
		element, after, deeper := strings.Cut(rest, "/")
		next := at.Resolve("./" + element)
		entry := j.Stat(next)
		if rest = after; entry.Kind != world.Link || !deeper && !followLast {
			at = next
			continue
		}
		if links++; links > maxLinks {
			return ""
		}
		target := entry.Target
		if absolute := evidence.ParsePath(target); absolute != "" {
			at, target = root(string(absolute))
		}
		rest = strings.TrimSuffix(target+"/"+rest, "/")
	}
	return at
}

func root(absolute string) (evidence.Path, string) {
	volume, rest, _ := strings.Cut(absolute, "/")
	return evidence.Path(volume + "/"), rest
}

// Descend visits what is known to be below a folder, parents first, with slash-separated relative names.
// It reports whether there can be nothing else. Links are not followed.
func (j *Journal) Descend(folder evidence.Path, visit func(rel string, entry world.Entry) (enter bool)) (complete bool) {
	return j.descend(folder, "", visit)
}

func (j *Journal) descend(folder evidence.Path, prefix string, visit func(string, world.Entry) bool) bool {
	names, complete := j.List(folder)
	for _, name := range names {
		child := folder.Resolve("./" + name)
		if entry := j.Stat(child); visit(prefix+name, entry) && entry.Kind == world.Folder {
			complete = j.descend(child, prefix+name+"/", visit) && complete
		}
	}
	return complete
}
