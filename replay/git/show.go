package git

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func (r *run) show(args arguments) {
	if len(args.operands) == 1 && strings.Contains(args.operand(0), ":") {
		r.showFile(args)
		return
	}
	if len(args.operands) == 0 || len(args.operands) == 1 && args.operand(0) == "HEAD" {
		r.readLog(args)
		r.readLostCommit()
	}
	r.readForeign(args)
	r.readPatches()
}

func (r *run) catFile(args arguments) {
	if args.operand(0) == "blob" {
		args.operands = args.operands[1:]
	} else if !args.has("-p") {
		return
	}
	if args.options = nil; len(args.operands) == 1 && strings.Contains(args.operand(0), ":") {
		r.showFile(args)
	} else if content, ok := r.storedBlob(args.operand(0)); ok {
		r.reply.Stdout = text.Exact(content)
	}
}

// showFile prints REV:PATH. What it was seen to print of HEAD fills in the model's idea of that file.
func (r *run) showFile(args arguments) {
	revision, path, _ := strings.Cut(args.operand(0), ":")
	if !allKnown(args.operands) || len(args.options) > 0 {
		return
	}
	files := r.index
	if revision != "" {
		files = r.treeOf(world.Arg{Value: revision, Known: true})
	}
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		path, _ = r.rel(r.dir.Resolve(path))
	}
	e := files.at(path)
	if r.reply.Stdout = r.read(e.blob); e.blob != nil && e.blob.id == "" && r.conversionOf(path) != verbatim {
		r.reply.Stdout = r.reply.Stdout.Hiding(evidence.LineEndings)
	}
	output := r.call.Output
	if revision != "HEAD" || !r.reply.Stdout.IsUnknown() ||
		!r.call.Alone || !output.Recorded || output.Cut || !r.call.Exit.Known || strings.HasPrefix(output.Text, "tree ") {
		return
	}
	shown := entry{path: path, mode: gitobj.Regular, blob: blobOf(text.Of(evidence.WholeView(output.Text, output.Hidden)))}
	fix := correction{head: []entry{shown}}
	if r.index.at(path) == e && r.index.rest == files.rest && (e.blob != unknownFile || r.index.open()) {
		fix.index = fix.head
	}
	r.correct(fix)
}

// readLostCommit proves the files of a commit that only the records hold, by the patch that git showed for it.
func (r *run) readLostCommit() {
	if mine, _ := r.owns(printsPatches); !mine || r.head.serial == 0 || r.named != r.event {
		return
	}
	var proven []entry
	var fix correction
	for _, p := range r.patches() {
		if path, ok := r.printedPath(p.name, true); ok && p.newID != "" && (p.mode == 0 || p.mode.IsFile()) {
			e := r.headFiles().at(path)
			_, after := r.sides(p, path, r.files(r.head.after).at(path))
			if r.index.at(path) == e {
				r.readStaged(p, path, after, &fix)
			}
			if !after.IsUnknown() {
				proven = append(proven, entry{path: path, mode: max(e.mode, gitobj.Regular), blob: &blob{id: p.newID, content: after, loaded: true}})
			}
		}
	}
	r.correct(fix)
	r.reviseHeadFiles(proven...)
}

func (r *run) log(args arguments) {
	if len(args.paths) == 0 && (len(args.operands) == 0 || len(args.operands) == 1 && args.operand(0) == "HEAD") {
		r.readLog(args)
	}
	r.readForeign(args)
	r.readPatches()
}

var logLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\* +)?(commit )?([0-9a-f]{7,40})(?:$|[ |\t](.*)$)`)
})

func printsIDs(s sibling) bool {
	if s.verb == "rev-parse" {
		return !strings.Contains(s.args, "--abbrev-ref") && !strings.Contains(s.args, "--show-") && !strings.Contains(s.args, "--is-")
	}
	return hasWord("log show reflog rev-list merge-base hash-object ls-remote blame show-ref write-tree commit-tree for-each-ref", s.verb)
}

// readLog takes HEAD's id from the first commit of a log that starts there.
func (r *run) readLog(args arguments) {
	format := strings.TrimPrefix(strings.TrimPrefix(args.value("--format --pretty"), "t"), "format:")
	startsWithID := hasWord(" oneline short medium full fuller", format) || strings.HasPrefix(strings.ToLower(format), "%h")
	if !startsWithID || !args.only("-n --max-count --oneline --decorate --no-decorate --graph --format --pretty "+
		"--date --abbrev-commit --first-parent -s --no-patch --show-signature "+plainDiff+" "+summaries) ||
		args.has("--diff-filter") {
		return
	}
	if shown := r.shownCommits(!args.has("--oneline") && format == ""); len(shown) > 0 {
		r.nameHead(shown...)
	}
}

// shownCommits reads the ids that start lines. In shared output, checksums and numbers look much the same.
func (r *run) shownCommits(labelled bool) []shownCommit {
	if mine, _ := r.owns(printsIDs); !mine || r.filtered(r.verb) {
		return nil
	}
	var shown []shownCommit
	head, _ := r.stretches()
	for line := range lines(head) {
		match := logLine().FindStringSubmatch(line)
		if match == nil || labelled != (match[1] != "") {
			continue
		}
		id, rest := match[2], match[3]
		subject := r.head.subject()
		familiar := r.byID(id) != nil || subject != "" && strings.Contains(rest, subject)
		plausible := len(id) <= 12 && strings.Trim(id, "0123456789") != "" || len(id) == gitobj.IDLength
		if r.call.Alone || familiar || labelled || plausible && !strings.HasPrefix(rest, " ") && (rest == "") == (r.verb == "rev-parse") {
			shown = append(shown, shownCommit{id, rest})
		} else if len(shown) == 0 {
			return nil
		}
	}
	return shown
}

func (r *run) revParse(args arguments) {
	ofHead := len(args.operands) == 1 && args.operand(0) == "HEAD"
	switch {
	case ofHead && args.has("--abbrev-ref"):
		r.readBranchName()
	case ofHead && args.only("--short --verify -q --quiet"):
		if shown := r.shownCommits(false); len(shown) == 1 {
			r.nameHead(shown[0])
		}
	case len(args.options) == 1 && len(args.operands) == 0 && args.has("--show-toplevel"):
		r.readTop()
	}
}

func (r *run) readTop() {
	if top := evidence.ParsePath(r.onlyLine()); top.Contains(r.dir) {
		if r.learnTop(top); !top.Contains(r.root) && top.Key() != r.top.Key() {
			fresh := unknownState(top)
			fresh.located = true
			r.install(fresh)
		}
		r.located = r.located || top.Key() == r.top.Key()
	} else if r.located {
		r.reply.Stdout = text.Exact(string(r.top) + "\n")
	}
}

func (r *run) readBranchName() {
	if name := r.onlyLine(); name != "" && name != "HEAD" && !strings.Contains(name, " ") {
		r.nameBranch(name, true)
	}
}

// onlyLine is the output of a call that is known to have printed just one line.
func (r *run) onlyLine() string {
	if all := slices.Collect(r.outputLines()); r.call.Alone && !r.call.Output.Cut && len(all) == 1 {
		return all[0]
	}
	return ""
}
