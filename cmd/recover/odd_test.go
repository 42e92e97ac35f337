package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"example.com/recover/evidence/stores"
	"example.com/recover/replay"
)

// recovered runs the main job on some paths, and gives the output.
func recovered(t *testing.T, input files, paths string) files {
	t.Helper()
	s := newSandbox(t, input)
	s.must("run --out out " + paths)
	return s.read("out")
}

func below(folder string, all files) files {
	content := files{}
	for name, text := range all {
		if rest, ok := strings.CutPrefix(name, folder+"/"); ok {
			content[rest] = text
		}
	}
	return content
}

func forEachRecorder(t *testing.T, test func(t *testing.T, r recorder)) {
	t.Parallel()
	for agent, r := range recorders {
		t.Run(agent, func(t *testing.T) { t.Parallel(); test(t, r) })
	}
}

func TestEveryAgentHasARecorder(t *testing.T) {
	for _, reader := range stores.Readers() {
		if _, ok := recorders[reader.Agent()]; !ok && !slices.Contains([]string{"snapshot", "editor"}, reader.Agent()) { // which record no calls
			t.Errorf("recorders lacks %s", reader.Agent())
		}
	}
}

func through[W io.Closer](open func(io.Writer) W, fill func(W)) string {
	var out bytes.Buffer
	w := open(&out)
	fill(w)
	w.Close()
	return out.String()
}

func gzipped(text string) string {
	return through(gzip.NewWriter, func(w *gzip.Writer) { io.WriteString(w, text) })
}

func zstded(text string) string {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	return string(w.EncodeAll([]byte(text), nil))
}

func TestOddRecordsGiveTheSameOutput(t *testing.T) {
	forEachRecorder(t, func(t *testing.T, r recorder) {
		work := shortStory()
		clean := r.record("s", work.calls)
		want := recovered(t, r.home(clean), "copy")
		if wrong := differences(below("tree", want), work.truth); wrong != nil {
			t.Fatalf("clean records give a wrong %v\n%s", wrong, want["coverage.json"])
		}
		same := func(oddity string, input files, paths string) {
			t.Run(oddity, func(t *testing.T) {
				if got := recovered(t, input, paths); got["coverage.json"] != want["coverage.json"] && !(strings.HasPrefix(oddity, "moved:") && uncited(got) == uncited(want)) {
					t.Errorf("got %s\nwant %s", got["coverage.json"], want["coverage.json"])
				}
			})
		}
		crlf, nuls := strings.ReplaceAll(clean, "\n", "\r\n"), strings.Repeat("\x00", 4096)
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		for oddity, text := range map[string]string{
			"BOM and CRLF":              "\ufeff" + crlf,
			"UTF-16":                    utf16,
			"no final line break":       strings.TrimSpace(clean),
			"a torn last line":          clean + clean[:9],
			"runs of NULs":              nuls + strings.ReplaceAll(clean, "\n", "\n"+nuls),
			"moved: a stray first line": "Exporting session s\n" + clean,
			"moved: blank lines":        "\n" + strings.ReplaceAll(clean, "\n", "\n \n"),
			"moved: all on one line":    strings.ReplaceAll(clean, "\n", ""),
		} {
			same(oddity, r.home(text), "copy")
		}
		for name, text := range map[string]string{"s.jsonl.gz": gzipped(clean), "s.jsonl.zst": zstded(clean)} {
			same(name, files{name: text}, name)
		}
		same("moved: renamed", files{"notes.txt": clean}, "notes.txt")
		folder := os.DirFS(newSandbox(t, r.home(clean)).dir)
		same("zip", files{"a.zip": through(zip.NewWriter, func(w *zip.Writer) { check(t, w.AddFS(folder)) })}, "a.zip")
		same("tar", files{"a.tgz": gzipped(through(tar.NewWriter, func(w *tar.Writer) { check(t, w.AddFS(folder)) }))}, "a.tgz")
		if lines := slices.Collect(strings.Lines(clean)); len(lines) >= 2*len(work.calls) {
			slices.Reverse(lines[len(lines)-4:][:2])
			same("moved: a result before its call", r.home(strings.Join(lines, "")), "copy")
		}
	})
}

// documents gives a story as those agents have it that keep a session in one JSON value.
func documents(calls []call) map[string]string {
	messages := func(agent string) string {
		var all []string
		for _, c := range calls {
			all = append(all, strings.TrimSpace(recorders[agent].lines("s", c)))
		}
		return `,"messages":[` + "\n" + strings.Join(all, ",\n") + "\n]}\n"
	}
	return map[string]string{
		"gemini":   strings.TrimSuffix(recorders["gemini"].header("s"), "}\n") + messages("gemini"),
		"opencode": string(jsonf(`{"info":{"id":"ses_1","directory":%s,"version":"1.19.5"}`, storyRoot)) + messages("opencode"),
	}
}

func TestOddDocuments(t *testing.T) {
	t.Parallel()
	work := newStory().write("a", "one\n").write("b", "two\n").write("a", "three\n")
	for agent, clean := range documents(work.calls) {
		want := recovered(t, files{"s.json": clean}, "s.json")
		if wrong := differences(below("tree", want), work.truth); wrong != nil {
			t.Fatalf("%s: a clean document gives a wrong %v", agent, wrong)
		}
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		for i, odd := range []string{"\ufeff" + clean, utf16, gzipped(clean), clean + "\x00\x00", "Exporting session s\n" + clean, strings.TrimSuffix(clean, "]}\n")} {
			if got := recovered(t, files{"s.json": odd}, "s.json"); uncited(got) != uncited(want) {
				t.Errorf("%s, oddity %d: got %s", agent, i, got["coverage.json"])
			}
		}
		inLastCall := strings.Index(clean, "three")
		broken := newSandbox(t, files{"s.json": clean[:inLastCall] + "\x00" + clean[inLastCall:]})
		broken.must("run s.json --out out")
		if summary := broken.coverage("out").Summary; summary.Recovered != 0 || summary.Reconstructed != 2 {
			t.Errorf("%s, broken: %+v", agent, summary)
		}
		cut := newSandbox(t, files{"s.json": clean[:inLastCall]})
		cut.must("run s.json --out early")
		cut.write(files{"s.json": clean})
		cut.must("run s.json --out late")
		if cut.read("early/tree")["b"] != "two\n" || differences(cut.read("late"), want) != nil {
			t.Errorf("%s, cut and then whole: %v, then %v", agent, cut.read("early/tree"), cut.read("late")["coverage.json"])
		}
	}
}

// uncited is the coverage without its citations' lines and sessions. Some agents name a session only by its file.
func uncited(output files) string {
	return regexp.MustCompile(`"(line|session)": .*`).ReplaceAllString(output["coverage.json"], "")
}

// Each line in turn is cut short, or loses its start or middle to NULs. Whatever is then called recovered must still be true.
func TestDamagedLineNeverLeavesAWrongFileRecovered(t *testing.T) {
	forEachRecorder(t, func(t *testing.T, r recorder) {
		work := shortStory()
		lines := slices.Collect(strings.Lines(r.record("s", work.calls)))
		for i, line := range lines[:len(lines)-1] {
			for at := 1; at < len(line)-2; at += 1 + len(line)/damagesPerLine {
				for _, damaged := range []string{line[:at] + "\n", line[:at], strings.Repeat("\x00", at) + line[at:]} {
					text := strings.Join(slices.Concat(lines[:i], []string{damaged}, lines[i+1:]), "")
					result := replayInProcess(t, r.home(text))
					if result == nil {
						t.Errorf("line %d as %q: nothing", i+1, damaged)
						continue
					}
					for _, file := range result.Files {
						if file.Status == replay.Recovered && file.Content != work.truth[file.Path] {
							t.Errorf("line %d as %q: %s is recovered as %q", i+1, damaged, file.Path, file.Content)
						}
					}
				}
			}
		}
	})
}

const damagesPerLine = 4

func TestSessionWithoutItsHeaderIsReadAndDoubted(t *testing.T) {
	work := newStory().write("a", "one\n")
	header := strings.Repeat("\x00", 4096) + strings.Repeat("instructions ", 2000) + "\"}}\n"
	result := replayInProcess(t, recorders["codex"].home(header+codexLines("s", work.calls[0])))
	if result == nil || len(result.Files) != 1 || result.Files[0].Content != "one\n" || result.Files[0].Status != replay.Reconstructed {
		t.Errorf("got %+v", result)
	}
}
