package git

import (
	"slices"
	"strings"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
)

// Comparisons of versions by their lines. None of them depends on which of several equally good diffs git chose.

// keeps reports whether later has every line that earlier added to base and none that it dropped, spacing aside.
// A commit of only some of a file's changes does not.
func keeps(later, base, earlier string) bool {
	byEarlier := lineChanges(base, earlier)
	if len(byEarlier) == 0 {
		return true
	}
	byLater := lineChanges(base, later)
	for line, change := range byEarlier {
		if change > 0 && byLater[line] <= 0 || change < 0 && byLater[line] >= 0 {
			return false
		}
	}
	return true
}

// lineChanges says how many more times each line is in after than in before.
func lineChanges(before, after string) map[string]int {
	removed, added := text.Differing(before, after)
	changes := lineFrequencies(added)
	for line, count := range lineFrequencies(removed) {
		if changes[line] -= count; changes[line] == 0 {
			delete(changes, line)
		}
	}
	return changes
}

func lineFrequencies(content string) map[string]int {
	counts := map[string]int{}
	for line := range lines(content) {
		if line = strings.Join(strings.Fields(line), ""); line != "" {
			counts[line]++
		}
	}
	return counts
}

// anchors gives the offset, in each version, of the lines that every version holds exactly once.
// It gives none if they are not in the same order in all.
func anchors(versions ...string) [][]int {
	const repeated = -1
	places := make([]map[string]int, len(versions))
	for i, version := range versions {
		places[i] = map[string]int{}
		offset := 0
		for line := range strings.Lines(version) {
			if _, seen := places[i][line]; seen {
				places[i][line] = repeated
			} else {
				places[i][line] = offset
			}
			offset += len(line)
		}
	}
	var found [][]int
	for line := range strings.Lines(versions[0]) {
		var offsets []int
		for _, place := range places {
			if offset, ok := place[line]; ok && offset != repeated {
				offsets = append(offsets, offset)
			}
		}
		if len(offsets) < len(versions) {
			continue
		}
		for i := range offsets {
			if len(found) > 0 && offsets[i] < found[len(found)-1][i] {
				return nil
			}
		}
		found = append(found, offsets)
	}
	return found
}

// insertionBounds is the fewest and the most lines that a diff of two versions can count as inserted.
func insertionBounds(before, after string) (fewest, most int) {
	before, after = text.Differing(before, after)
	spare := map[string]int{}
	for line := range strings.Lines(before) {
		spare[line]++
	}
	for line := range strings.Lines(after) {
		if spare[line]--; spare[line] < 0 {
			fewest++
		}
	}
	return fewest, plaintext.CountLines(after) - len(anchors(before, after))
}

// mergeText joins two sets of changes, if a line that occurs only once stands between any two of them.
func mergeText(base, ours, theirs string) (string, bool) {
	var merged strings.Builder
	from := []int{0, 0, 0}
	for _, to := range append(slices.Clip(anchors(base, ours, theirs)), []int{len(base), len(ours), len(theirs)}) {
		switch b, o, t := base[from[0]:to[0]], ours[from[1]:to[1]], theirs[from[2]:to[2]]; {
		case o == b:
			merged.WriteString(t)
		case t == b:
			merged.WriteString(o)
		default:
			return "", false
		}
		from = to
	}
	return merged.String(), true
}
