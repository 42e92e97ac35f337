package git

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
)

// savedDiff stands for a diff that went to a file, where no record shows it.
// Its text makes the same change as git's, but its hunks may be cut differently.
type savedDiff struct {
	text          string
	before, after []entry
}

// standIn is the doubt on such a text.
const standIn = text.Drifted

// saveDiff prints a stand-in, if both sides are proven.
func (r *run) saveDiff(c comparison, args arguments) {
	found, _ := r.siblings(verbIs("diff"))
	redirected := slices.ContainsFunc(found, func(s sibling) bool { return strings.Contains(strings.ReplaceAll(s.args, "2>", ""), ">") })
	listed := len(c.spec.include) > 0 && !slices.ContainsFunc(c.spec.include, func(s selector) bool { return c.old.at(s.path).present() != yes })
	if !redirected || !args.only("--cached --staged --binary --no-color -p --patch") || (c.old.open() || r.index.open()) && !listed {
		return
	}
	var saved savedDiff
	for old, fresh := range pairs(c.old, r.index) {
		if !c.spec.matches(old.path) || fresh.mode == gitobj.Submodule || !c.toIndex && old == fresh && r.matchesDisk(old) == yes {
			continue
		}
		if fresh.present() == yes && !c.toIndex {
			fresh = r.onDisk(old.path)
		}
		if r.same(old, fresh) == yes && !old.maybe {
			continue
		}
		part, ok := r.patchFor(old, fresh)
		if !ok {
			return
		}
		saved = savedDiff{saved.text + part, append(saved.before, old), append(saved.after, fresh)}
	}
	if saved.text != "" {
		r.saved = append(slices.Clip(r.saved), saved)
		r.reply.Stdout = text.Exact(saved.text).Doubted(standIn)
	}
}

// patchFor writes one file's change as a single hunk, with all of the file around it.
func (r *run) patchFor(old, fresh entry) (string, bool) {
	v, plain := r.texts(old, fresh)
	regular := func(e entry) bool {
		return e.blob == nil || e.mode == gitobj.Regular || e.mode.IsFile() && old.mode == fresh.mode
	}
	if !plain || v[0] == v[1] || !regular(old) || !regular(fresh) || strings.Contains(v[0]+v[1], "\r") || strings.ContainsAny(old.path, "\t\n\"\\") {
		return "", false
	}
	from, to, header := "a/"+old.path, "b/"+old.path, ""
	if old.blob == nil {
		from, header = "/dev/null", "new file mode 100644\n"
	} else if fresh.blob == nil {
		to, header = "/dev/null", "deleted file mode 100644\n"
	}
	var out strings.Builder
	removed, added := plaintext.CountLines(v[0]), plaintext.CountLines(v[1])
	fmt.Fprintf(&out, "diff --git a/%s b/%[1]s\n%s--- %s\n+++ %s\n@@ -%d,%d +%d,%d @@\n", old.path, header, from, to, min(removed, 1), removed, min(added, 1), added)
	write := func(sign, content string) {
		for line := range strings.Lines(content) {
			if out.WriteString(sign + line); !strings.HasSuffix(line, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	at := []int{0, 0}
	for _, anchor := range append(anchors(v...), []int{len(v[0]), len(v[1])}) {
		write("-", v[0][at[0]:anchor[0]])
		write("+", v[1][at[1]:anchor[1]])
		shared := v[0][anchor[0]:]
		shared = shared[:cmp.Or(strings.IndexByte(shared, '\n')+1, len(shared))]
		write(" ", shared)
		at = []int{anchor[0] + len(shared), anchor[1] + len(shared)}
	}
	return out.String(), true
}

// vouchFor makes a stand-in exact if nothing has touched it, and the files are just what it starts from.
// Then any diff of the two sides has the same effect.
func (r *run) vouchFor(diff text.Text, reversed bool) text.Text {
	data, whole := diff.Whole()
	for _, saved := range r.saved {
		start := saved.before
		if reversed {
			start = saved.after
		}
		differs := func(e entry) bool { return r.matchesDisk(e) != yes }
		if whole && saved.text == data && diff.Doubt() == standIn && diff.Hidden() == 0 && !slices.ContainsFunc(start, differs) {
			return text.Exact(data)
		}
	}
	return diff
}
