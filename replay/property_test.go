package replay_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay"
)

// simulation changes plain in-memory files at random, and records what a lossy recorder would.
type simulation struct {
	*rand.Rand
	files  map[string]*plainFile
	story  story
	serial int
	log    []string
}

type plainFile struct {
	lines            []string
	crlf, bom, noEOL bool
}

func (f *plainFile) bytes() string {
	data := strings.Join(f.lines, "\n")
	if !f.noEOL {
		data += "\n"
	}
	if f.crlf {
		data = strings.ReplaceAll(data, "\n", "\r\n")
	}
	if f.bom {
		data = "\ufeff" + data
	}
	return data
}

func (s *simulation) line() string {
	s.serial++
	return fmt.Sprintf("%s<%d>%s", []string{"", "", "\t", "  "}[s.IntN(4)], s.serial, []string{"", "", "", " "}[s.IntN(4)])
}

func (s *simulation) newFile() *plainFile {
	f := &plainFile{crlf: s.IntN(5) == 0, bom: s.IntN(8) == 0, noEOL: s.IntN(5) == 0}
	for range 2 + s.IntN(10) {
		if s.IntN(6) == 0 {
			f.lines = append(f.lines, "")
		}
		f.lines = append(f.lines, s.line())
	}
	return f
}

// mutate changes one line that is not blank into one or two new ones.
func (s *simulation) mutate(f *plainFile) (at int, old string, lines []string) {
	for at = s.IntN(len(f.lines)); f.lines[at] == ""; {
		at = s.IntN(len(f.lines))
	}
	old, lines = f.lines[at], []string{s.line(), s.line()}[:1+s.IntN(2)]
	f.lines = slices.Replace(slices.Clone(f.lines), at, at+1, lines...)
	return at, old, lines
}

// view shows lines from up to to, as one of several recorders would.
func (s *simulation) view(f *plainFile, from, to int) evidence.View {
	all := slices.Collect(strings.Lines(f.bytes()))
	v := evidence.View{Text: strings.Join(all[from:to], ""), First: from + 1, AtEnd: to == len(all) && (f.noEOL || s.IntN(4) > 0)}
	if v.Whole() && s.IntN(5) == 0 {
		v.Text, v.Hidden = strings.TrimSpace(v.Text), evidence.OuterSpace
		return v
	}
	if s.IntN(2) == 0 {
		v.Breaks = strings.Count(f.bytes(), "\n")
	}
	switch s.IntN(6) {
	case 3:
		v.Text, v.Hidden = strings.TrimSuffix(v.Text, "\n")+"\n", evidence.FinalNewline
		return v
	case 0:
		v.Hidden = evidence.Form | evidence.LineEndSpace
	case 1:
		v.Hidden = evidence.Form | evidence.LeadingTabs
	case 2:
		v.Hidden = evidence.Form
	default:
		return v
	}
	v.Text = strings.ReplaceAll(strings.TrimPrefix(v.Text, "\ufeff"), "\r\n", "\n")
	if v.Hidden.Has(evidence.LineEndSpace) {
		v.Text = strings.TrimSuffix(strings.ReplaceAll(v.Text, " \n", "\n"), " ")
	} else if v.Hidden.Has(evidence.LeadingTabs) {
		v.Text = strings.ReplaceAll(v.Text, "\t", "  ")
	}
	return v
}

func (s *simulation) record(outcome evidence.Outcome, actions ...evidence.Action) {
	s.story = s.story.with(outcome, actions...)
	s.log = append(s.log, fmt.Sprintf("%s %#v", outcome, actions))
}

func (s *simulation) see(name string, fact evidence.Fact) {
	s.record(evidence.Success, evidence.Observe{Path: root.Resolve(name), Fact: fact})
}

func (s *simulation) step(name string) {
	f, path := s.files[name], root.Resolve(name)
	switch roll := s.IntN(20); {
	case f == nil && roll < 10: // it was there before the records began
		s.files[name] = s.newFile()
	case f == nil || roll == 0:
		s.files[name] = s.newFile()
		s.record(evidence.Success, evidence.Write{Path: path, Content: s.files[name].bytes()})
	case roll < 5:
		s.recordedEdit(name, f)
	case roll < 7:
		s.recordedDiff(path, f)
	case roll < 9:
		s.droppedChange(name, f)
	case roll == 9 && !f.noEOL && !f.crlf:
		f.lines = append(slices.Clone(f.lines), s.line())
		s.record(evidence.Success, bash(fmt.Sprintf("echo '%s' >> %s", f.lines[len(f.lines)-1], name)))
	case roll == 10:
		s.see(name, evidence.Size{Count: strings.Count(f.bytes(), "\n"), Unit: evidence.LineBreaks})
	case roll == 11:
		s.see(name, evidence.Digest{Algorithm: evidence.SHA256, Hex: fmt.Sprintf("%x", sha256.Sum256([]byte(f.bytes())))})
	case roll == 12:
		tail := s.view(f, s.IntN(len(f.lines)), len(f.lines))
		tail.First, tail.AtEnd, tail.Breaks = 0, true, 0
		s.see(name, tail)
	case roll == 13:
		s.see(name, s.view(f, 0, len(f.lines)))
	default:
		from := s.IntN(len(f.lines)) * s.IntN(2)
		s.see(name, s.view(f, from, min(len(f.lines), from+1+s.IntN(10))))
	}
}

func (s *simulation) recordedEdit(name string, f *plainFile) {
	if f.crlf {
		return
	}
	outcome, before := evidence.Success, f.lines
	_, old, lines := s.mutate(f)
	if s.IntN(6) == 0 { // the result is lost, and the call may not have run
		if outcome = evidence.Unknown; s.IntN(2) == 0 {
			f.lines = before
		}
	}
	s.record(outcome, replace(name, old, strings.Join(lines, "\n")))
}

func (s *simulation) recordedDiff(path evidence.Path, f *plainFile) {
	before := slices.Collect(strings.Lines(f.bytes()))
	at, _, lines := s.mutate(f)
	after := slices.Collect(strings.Lines(f.bytes()))
	from, to := max(at-1, 0), min(at+2, len(before))
	hunk := evidence.Hunk{
		OldFirst: from + 1, NewFirst: from + 1, Trailing: to - at - 1,
		Old: strings.Join(before[from:to], ""), New: strings.Join(after[from:to+len(lines)-1], ""),
	}
	s.record(evidence.Success, evidence.ApplyDiff{Path: path, Diff: evidence.Diff{Hunks: []evidence.Hunk{hunk}, Context: 1}})
}

// droppedChange changes a file with no event of its own, and then leaves one of several traces.
func (s *simulation) droppedChange(name string, f *plainFile) {
	at, _, lines := s.mutate(f)
	s.log = append(s.log, fmt.Sprintf("dropped: %q", f.bytes()))
	switch s.IntN(4) {
	case 0:
		s.record(evidence.Success, evidence.Opaque{Text: "fix " + name})
	case 1:
		s.record(evidence.Success, bash("./unknown-tool "+name))
	case 2:
		s.see(name, s.view(f, 0, len(f.lines)))
	default:
		view := s.view(f, s.IntN(at+1), at+len(lines)+s.IntN(len(f.lines)-at-len(lines)+1))
		view.Breaks = strings.Count(f.bytes(), "\n")
		s.see(name, view)
	}
}

func TestRecoveredIsNeverWrong(t *testing.T) {
	const histories = 4000
	recovered := 0
	for seed := range uint64(histories) {
		s := &simulation{Rand: rand.New(rand.NewPCG(seed, 1)), files: map[string]*plainFile{}}
		for range 2 + s.IntN(24) {
			s.step([]string{"one.txt", "two.txt"}[s.IntN(4)/3])
		}
		for _, file := range s.story.replay(t, replay.Options{}).Files {
			if file.Status != replay.Recovered {
				continue
			}
			if recovered++; file.Content != s.files[file.Path].bytes() {
				t.Fatalf("seed %d: %s is recovered as\n%q, but holds\n%q\n%s",
					seed, file.Path, file.Content, s.files[file.Path].bytes(), strings.Join(s.log, "\n"))
			}
		}
	}
	if recovered < histories/2 {
		t.Errorf("only %d files were recovered in %d histories", recovered, histories)
	}
}
