// Package gitrepo writes a recovery as a new git repository: the base's history, the commits that were lost,
// and one commit for the work that was never committed.
//
// Only objects are taken from the base, never a hook, a remote or any configuration.
// The same recovery always gives the same commit ids.
package gitrepo

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"strings"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay"
	"example.com/recover/replay/git"
)

// Input is a recovery and what it was replayed from.
type Input struct {
	Result *replay.Result
	// Objects has the base's objects. It may be nil.
	Objects git.Objects
	// Names gives the name on disk of each file that could not keep its own.
	Names map[string]string
}

// Branch is the branch that is checked out.
const Branch = "recovered"

// identity signs every new commit. The records do not say who the author was.
const identity = "recover <recover@invalid>"

// Write creates gitDir, which must not exist, as the .git of a folder that holds the result's files.
func Write(ctx context.Context, gitDir string, in Input) error {
	b := &builder{Input: in, refs: map[string]string{}}
	if in.Objects == nil {
		b.Objects = git.Layers{}
	}
	if in.Result.Base != nil {
		b.folder = in.Result.Base.Folder
	}
	var err error
	if b.store, err = createStore(gitDir); err != nil {
		return err
	}
	defer b.store.close()
	if err := b.build(ctx); err != nil {
		return fmt.Errorf("writing the repository: %w", err)
	}
	return nil
}

type builder struct {
	Input
	store *store
	// folder is the project's root within the base.
	folder  string
	rebuilt []revision
	refs    map[string]string
	shallow []string
}

// revision is a commit of the new repository. The zero revision comes before the first.
type revision struct {
	id    string
	files map[string]gitobj.Entry
}

func (b *builder) build(ctx context.Context) error {
	for _, lost := range b.Result.Commits {
		b.rebuilt = append(b.rebuilt, b.rebuild(lost, b.revisionAt(ctx, lost.Parent, lost.Onto)))
	}
	head := b.Result.Head
	last := b.commitRecovery(b.revisionAt(ctx, head.Commit, head.Onto))
	b.refs["refs/heads/"+Branch] = last.id
	b.nameSideBranches()
	if err := ctx.Err(); err != nil {
		return err
	}
	return b.store.finish(b.refs, b.shallow, last.files)
}

// revisionAt gives a rebuilt commit by its index or, for -1, a commit of the base.
func (b *builder) revisionAt(ctx context.Context, index int, id string) revision {
	if 0 <= index && index < len(b.rebuilt) {
		return b.rebuilt[index]
	}
	_, commit, ok := gitobj.Peel(b.Objects, id)
	if !ok {
		return revision{}
	}
	files := map[string]gitobj.Entry{}
	b.listBase(commit.Tree, "", files)
	if b.folder == "" && b.copyHistory(ctx, id) {
		return revision{id, files}
	}
	// Without all of its objects, or for a project in a subfolder, the commit itself cannot be used.
	message := withTrailers("Start from what survives of "+id[:12], "Recover-Base: "+id)
	return b.commit(revision{}, files, gitobj.Commit{Time: commit.Time, Message: message})
}

func (b *builder) rebuild(lost git.Commit, parent revision) revision {
	files := maps.Clone(parent.files)
	if files == nil {
		files = map[string]gitobj.Entry{}
	}
	var trailers []string
	if lost.ID != "" {
		trailers = append(trailers, "Recover-Lost-Commit: "+lost.ID)
	}
	for _, file := range lost.Files {
		content, whole := file.Text.Whole()
		_, exact := file.Text.Exact()
		switch {
		case file.Removed:
			delete(files, b.name(file.Path))
		case !whole:
			trailers = append(trailers, trailer(replay.Missing, file.Path))
		case !exact:
			trailers = append(trailers, trailer(replay.Reconstructed, file.Path))
			fallthrough
		default:
			b.addFile(files, file.Path, content, file.Executable)
		}
	}
	message := withTrailers(cmp.Or(strings.TrimSpace(lost.Message), "Commit whose message was not recorded"), append(trailers, "Recover-Rebuilt: true")...)
	return b.commit(parent, files, gitobj.Commit{Time: lost.Time, Message: message})
}

// commitRecovery commits just what the tree on disk holds.
func (b *builder) commitRecovery(parent revision) revision {
	files := map[string]gitobj.Entry{}
	for name, e := range parent.files {
		if e.Mode == gitobj.Submodule {
			files[name] = e
		}
	}
	for _, link := range b.Result.Links {
		b.add(files, link.Path, gitobj.Link, link.Target)
	}
	counts := map[replay.Status]int{}
	var trailers []string
	for _, file := range b.Result.Files {
		if counts[file.Status]++; file.Status != replay.Missing {
			b.addFile(files, file.Path, file.Content, file.Executable)
		}
		if file.Status != replay.Recovered {
			trailers = append(trailers, trailer(file.Status, file.Path))
		}
	}
	labels := fmt.Sprintf("Recover-Labels: %d recovered, %d reconstructed, %d missing", counts[replay.Recovered], counts[replay.Reconstructed], counts[replay.Missing])
	message := withTrailers("Recover uncommitted work", append([]string{labels}, trailers...)...)
	return b.commit(parent, files, gitobj.Commit{Time: cmp.Or(b.Result.Moment.Time, b.Result.Last), Message: message})
}

// nameSideBranches keeps every rebuilt commit reachable, such as one that a reset dropped.
func (b *builder) nameSideBranches() {
	reached := map[int]bool{b.Result.Head.Commit: true}
	for _, lost := range b.Result.Commits {
		reached[lost.Parent] = true
	}
	for i, lost := range b.Result.Commits {
		if !reached[i] {
			b.refs[fmt.Sprintf("refs/heads/lost/%d-%s", i+1, plainName(cmp.Or(lost.Branch, "commit")))] = b.rebuilt[i].id
		}
	}
}

// plainName makes a recorded branch name safe in a ref.
func plainName(branch string) string {
	return strings.Map(func(c rune) rune {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' {
			return c
		}
		return '-'
	}, branch[:min(len(branch), 60)])
}

func (b *builder) name(recorded string) string { return cmp.Or(b.Names[recorded], recorded) }

func (b *builder) addFile(files map[string]gitobj.Entry, recorded, content string, executable bool) {
	mode := gitobj.Regular
	if executable {
		mode = gitobj.Executable
	}
	b.add(files, recorded, mode, content)
}

func (b *builder) add(files map[string]gitobj.Entry, recorded string, mode gitobj.Mode, content string) {
	name := b.name(recorded)
	for part := range strings.SplitSeq(name, "/") {
		if !gitobj.ValidName(part) {
			return
		}
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		delete(files, folder)
	}
	files[name] = gitobj.Entry{Mode: mode, ID: b.store.put(gitobj.Blob(content))}
}

func (b *builder) commit(parent revision, files map[string]gitobj.Entry, commit gitobj.Commit) revision {
	if commit.Tree = b.store.putTree(files); parent.id != "" {
		commit.Parents = []string{parent.id}
	}
	return revision{b.store.put(commit.Object(identity)), files}
}

// trailer labels a file. Its name is quoted, so that it cannot pass for another line.
func trailer(status replay.Status, name string) string {
	return fmt.Sprintf("Recover-%s%s: %q", strings.ToUpper(string(status[:1])), status[1:], name)
}

func withTrailers(message string, trailers ...string) string {
	message = strings.Map(func(c rune) rune {
		if c < ' ' && c != '\n' && c != '\t' || 0x7f <= c && c <= 0x9f {
			return -1 // git log would send it to the terminal
		}
		return c
	}, message)
	return message + "\n\n" + strings.Join(trailers, "\n") + "\n"
}
