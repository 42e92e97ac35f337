package gitstore

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"example.com/recover/evidence/gitobj"
)

// Refs reads the names that survive. If none does, every commit with no child gets one under refs/found/.
func (s *Store) Refs() gitobj.Refs {
	targets := s.refTargets()
	refs := gitobj.Refs{Names: map[string]string{}, Log: s.headLog()}
	for name, target := range targets {
		if symbolic, ok := strings.CutPrefix(target, "ref: "); ok {
			target = targets[symbolic]
		}
		if gitobj.IsID(target) {
			refs.Names[name] = target
		}
	}
	if branch, ok := strings.CutPrefix(targets["HEAD"], "ref: refs/heads/"); ok {
		refs.Branch = branch
	}
	refs.Head = refs.Names["HEAD"]
	delete(refs.Names, "HEAD")
	if refs.Head == "" && len(refs.Names) == 0 {
		refs.Names = s.tips()
	}
	return refs
}

// refTargets maps each name to what its file says: an id, or "ref: " and another name.
func (s *Store) refTargets() map[string]string {
	targets := map[string]string{"HEAD": readLine(filepath.Join(s.gitDir, "HEAD"))}
	for line := range strings.Lines(readFile(filepath.Join(s.commonDir, "packed-refs"))) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), " "); gitobj.IsID(id) {
			targets[name] = id
		}
	}
	fs.WalkDir(os.DirFS(s.commonDir), "refs", func(name string, _ fs.DirEntry, _ error) error {
		if target := readLine(filepath.Join(s.commonDir, filepath.FromSlash(name))); target != "" {
			targets[name] = target
		}
		return nil
	})
	return targets
}

func (s *Store) headLog() []gitobj.Move {
	var moves []gitobj.Move
	for line := range strings.Lines(readFile(filepath.Join(s.gitDir, "logs", "HEAD"))) {
		entry, message, _ := strings.Cut(line, "\t")
		if fields := strings.SplitN(entry, " ", 3); len(fields) == 3 && gitobj.IsID(fields[1]) {
			seconds := int64(gitobj.SignatureTime(fields[2]) / 1000)
			moves = append(moves, gitobj.Move{To: fields[1], Seconds: seconds, Reset: strings.HasPrefix(message, "reset:")})
		}
	}
	return moves
}

func (s *Store) tips() map[string]string {
	const folder = "refs/found/"
	tips, isParent := map[string]string{}, map[string]bool{}
	for id, object := range s.All() {
		if commit, ok := gitobj.ParseCommit(object); ok {
			tips[folder+id] = id
			for _, parent := range commit.Parents {
				isParent[parent] = true
			}
		}
	}
	maps.DeleteFunc(tips, func(_, id string) bool { return isParent[id] })
	return tips
}

// Resolve gives the id of the commit that a revision names: HEAD, a ref or an id, with any "~" and "^" steps.
func (s *Store) Resolve(revision string) (string, error) {
	name, steps, _ := gitobj.ParseRevision(revision)
	id, commit, ok := gitobj.Peel(s, s.lookUp(name))
	for _, step := range steps {
		for i := 0; i < step.Times && ok; i++ {
			if ok = step.Parent < len(commit.Parents); ok {
				id, commit, ok = gitobj.Peel(s, commit.Parents[step.Parent])
			}
		}
	}
	if !ok {
		return "", fmt.Errorf("%s has no commit %q", s.commonDir, revision)
	}
	return id, nil
}

func (s *Store) lookUp(name string) string {
	refs := s.Refs()
	if name == "HEAD" {
		return refs.Head
	}
	for _, whole := range gitobj.RefNames(name) {
		if id, ok := refs.Names[whole]; ok {
			return id
		}
	}
	id, _ := s.Expand(strings.ToLower(name))
	return id
}
