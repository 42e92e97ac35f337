package git

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
)

func (r *run) commitVerb(args arguments) {
	if args.has("--dry-run --short --porcelain") {
		return
	}
	message := r.message(args)
	receipt, shown := r.receipt(message)
	spec, understood := r.pathspec(args.words())
	rewritten := r.hookRewrote(message)
	succeeded := r.succeeded()
	switch {
	case shown && !r.call.Maybe:
		succeeded = yes
	case succeeded == yes && !r.call.Exit.Known && r.printed("nothing to commit", "no changes added", "nothing added to commit"):
		succeeded = no
	case succeeded == yes && !r.call.Exit.Known && (rewritten || r.call.Alone && !args.has("-q --quiet")):
		succeeded = unsure
	}
	if succeeded == yes && (!understood || args.has("-p --patch --interactive --pathspec-from-file")) {
		succeeded = unsure
	}
	commit := func() { r.makeCommit(args, spec, message, receipt, rewritten) }
	switch {
	case succeeded == yes:
		commit()
	case succeeded == unsure:
		r.perhaps(commit)
	case rewritten:
		r.index = r.index.with(r.reformatted(r.selected(pathspec{}, r.headFiles(), r.index))...)
	}
}

func (r *run) makeCommit(args arguments, spec pathspec, message string, receipt receipt, rewritten bool) {
	before := r.state
	if args.has("-a --all") || len(args.words()) > 0 {
		r.stage(spec, arguments{options: []option{{name: "-u"}}})
	}
	if r.confirmCreated(receipt.created); !args.has("--amend") {
		r.confirmLacking(receipt.created)
	}
	files := r.index
	if len(args.words()) > 0 && !args.has("-i --include") {
		files = r.headFiles().with(r.selected(spec, r.headFiles(), r.index)...)
	}
	changed := r.countChanges(files)
	if changed == 0 && r.conflict == nil && !args.has("--amend --allow-empty") && receipt.id == "" && r.refuse() {
		r.state = before
		return
	}
	if changed == 0 && files.open() && !args.has("--amend --allow-empty") { // something was staged unseen
		r.setStaged(nil)
		files.rest = r.index.rest
	}
	stored, parent := r.storedCommit(receipt.id, message), r.head
	if args.has("--amend") {
		parent = r.parent(r.head, 0)
	}
	var doubted []entry
	if rewritten {
		doubted = r.reformatted(r.selected(pathspec{}, r.headFiles(), files))
	} else if stored == nil && parent != nil && receipt.changed > 0 {
		doubted = r.reformatted(r.miscounted(receipt, r.files(parent), files))
	}
	files, r.index = files.with(doubted...), r.index.with(doubted...)
	r.softened = r.softened && len(args.words()) > 0
	if receipt.branch != "" {
		r.nameBranch(receipt.branch, false)
	}
	if stored != nil {
		r.identify(stored, files, args.has("--amend"))
		return
	}
	if receipt.changed > changed && !args.has("--amend") && !files.open() {
		files = r.commitHeldMore(files)
	}
	r.record(&commit{id: receipt.id, files: files, Commit: gitobj.Commit{Message: cmp.Or(message, receipt.subject)}}, args.has("--amend"))
	if receipt.id != "" {
		r.named = r.event
	}
}

// selected gives the entries of source that would make the selected part of target the same.
func (r *run) selected(spec pathspec, target, source tree) []entry {
	var entries []entry
	for _, e := range r.changes(target, source) {
		if spec.matches(e.path) {
			e.maybe = e.maybe && (!spec.names(e.path) || e.blob == unknownFile)
			entries = append(entries, e)
		}
	}
	return entries
}

// countChanges is the most files that a commit of this tree can have changed.
func (r *run) countChanges(files tree) (count int) {
	for range r.changes(r.headFiles(), files) {
		count++
	}
	if files.rest != r.headFiles().rest {
		count++
	}
	return count
}

// commitHeldMore covers a commit that changed more files than the replay did: one that looks untouched is not.
func (r *run) commitHeldMore(files tree) tree {
	var unsettled []entry
	for old, e := range pairs(r.headFiles(), files) {
		if old == e {
			r.doubt(e.path, text.UnseenChange)
			unsettled = append(unsettled, entry{path: e.path, mode: e.mode, blob: blobOf(r.read(e.blob).Doubted(text.UnseenChange))})
		}
	}
	r.index = r.index.with(unsettled...)
	return files.with(unsettled...)
}

// record puts a new commit on top of HEAD, or in its place.
func (r *run) record(c *commit, amend bool) {
	c.loaded, c.Time, c.branch, c.after, c.serial = true, r.now, r.branch, r.head, len(r.made)+1
	r.made = append(slices.Clip(r.made), c)
	if r.conflict != nil {
		c.second, c.Message, r.conflict = r.conflict.second, cmp.Or(c.Message, r.conflict.message), nil
	}
	if amend {
		c.second = r.parent(r.head, 1)
		c.Message = cmp.Or(c.Message, r.head.Message)
		if c.after = r.parent(r.head, 0); r.head.serial != 0 {
			c.after, c.serial = r.head.after, r.head.serial
			r.made = r.made[:len(r.made)-1]
			r.made[c.serial-1] = c
		}
		if c.after == nil {
			c.after = unknownCommit(r.head, unknownTree())
		}
	}
	r.moveHead(c)
	r.watched = true
}

// storedCommit finds the commit that is being made in the base: by its id, or else by its time and subject.
func (r *run) storedCommit(id, message string) *commit {
	const longestCommand = 10 * 60 * second
	if id != "" || r.event == nil {
		return r.commit(id)
	}
	subject := (&commit{Commit: gitobj.Commit{Message: message}}).subject()
	for _, next := range r.upcoming {
		if next.at > cmp.Or(r.event.End, r.now+longestCommand) {
			break
		}
		if c := r.commit(next.to); c != nil && subject != "" && c.subject() == subject && !r.descends(r.head, c) {
			return c
		}
	}
	return nil
}

// identify takes in that the base holds the commit that was just made, which shows what was really staged.
func (r *run) identify(stored *commit, believed tree, amend bool) {
	if r.head == r.first && len(stored.Parents) == 1 && !amend {
		r.learnStart([]shownCommit{{id: stored.Parents[0]}})
	}
	if parent := r.parent(stored, 0); parent != nil && !amend && r.watched && r.head.serial != 0 && r.head.id == "" && parent.Time+second > r.head.Time {
		r.reviseHead(func(c *commit) { c.id = parent.id })
	}
	actual := r.files(stored)
	lost := believed.open() && r.lastStored().stored
	if lost {
		believed = r.lastListed().with(believed.entries...)
	}
	for old, e := range pairs(believed, actual) {
		if old == e && !lost || e.blob == unknownFile || r.matchesDisk(e) == yes {
			continue
		}
		have := r.disk.Read(r.abs(e.path))
		switch {
		case e.blob != nil && r.justStaged(old):
			r.behold(e, 0)
		case old.blob == nil || !old.blob.fromDisk:
			r.arriveFile(old, e, false, lost)
		case e.blob == nil:
		case have.Known() != old.blob.content.Known():
			if r.same(old, e) == no {
				r.doubt(e.path, text.UnseenChange)
			}
		default:
			r.behold(e, have.Doubt())
		}
	}
	r.index = actual.with(r.selected(pathspec{}, believed, r.index)...)
	if lost {
		r.index = actual
	}
	r.moveHead(stored)
	r.named, r.watched, r.conflict = r.event, true, nil
}

// message is the commit's message as git stores it, or "" if it is not known.
func (r *run) message(args arguments) string {
	var paragraphs []string
	for _, value := range args.values("-m --message") {
		if !value.Known {
			return ""
		}
		paragraphs = append(paragraphs, value.Value)
	}
	if file := args.value("-F --file"); file == "-" {
		paragraphs = []string{r.call.Stdin.Known()}
	} else if file != "" {
		paragraphs = []string{r.disk.Read(r.dir.Resolve(file)).Known()}
	}
	if reused, _ := r.resolve(args.value("-C -c")); reused != nil {
		return reused.Message
	}
	var message strings.Builder
	gap := ""
	for line := range lines(strings.Join(paragraphs, "\n\n")) {
		if line = strings.TrimRight(line, " \t"); line != "" {
			message.WriteString(gap + line + "\n")
			gap = ""
		} else if message.Len() > 0 {
			gap = "\n"
		}
	}
	return message.String()
}
