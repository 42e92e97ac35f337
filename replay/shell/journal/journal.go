// Package journal is the bookkeeping that the models of the shell and of other languages share:
// the effects so far, and the disk as they leave it.
package journal

import (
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

// IsChange tells an effect on files from one that only shows them, makes a folder or stands by.
func IsChange(effect world.Effect) bool {
	switch e := effect.(type) {
	case world.Maybe:
		return IsChange(e.Effect)
	case world.Observe, world.Bystander, world.MakeFolder:
		return false
	}
	return true
}

// Locate gives the path that name means in dir, through any links. Its last element is followed only if asked.
func (j *Journal) Locate(dir evidence.Path, name string, followLast bool) evidence.Path {
	return world.Locate(j, dir, name, followLast)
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
