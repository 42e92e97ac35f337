package cursor

import (
	"fmt"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
)

func use(tool, input string) string {
	return fmt.Sprintf(`{"role":"assistant","message":{"content":[{"type":"tool_use","name":%q,"input":%s}]}}`+"\n", tool, input)
}

var transcript = use("Write", `{"path":"/home/u/my.app/src/a","contents":"x"}`) + use("Read", `{"path":"/home/u/.cursor/projects/p/terminals/1.txt"}`) +
	use("Read", `{"path":"/etc/hosts"}`) + use("Delete", `{"path":"/home/u/my.app/b"}`) + use("Shell", `{"command":"ls"}`) + `{"type":"turn_ended"}`

func TestRequestsHaveNoRecordedOutcome(t *testing.T) {
	if (Reader{}).Claim([]byte(transcript)) != evidence.Lines {
		t.Error("not claimed")
	}
	for _, file := range []string{"/h/.cursor/projects/home-u-my-app/agent-transcripts/s/s.jsonl", "/elsewhere/s.jsonl"} {
		readertest.Source{Path: file, Lines: []byte(transcript)}.Check(t, Reader{}, []readertest.Want{
			readertest.Event(evidence.Unrecorded, evidence.Write{Path: "/home/u/my.app/src/a", Content: "x"}),
			readertest.Event(evidence.Unrecorded, evidence.Remove{Path: "/home/u/my.app/b"}),
			readertest.Event(evidence.Unrecorded, evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/home/u/my.app"}),
		})
	}
}

func TestAStrayPathDoesNotWidenTheProject(t *testing.T) {
	lines := use("Read", `{"path":"/home/u/code/app/a"}`) + use("Read", `{"path":"/home/u/code/other/a"}`) + use("Shell", `{"command":"ls"}`)
	readertest.Source{Lines: []byte(lines)}.Check(t, Reader{}, []readertest.Want{
		readertest.Event(evidence.Unrecorded, evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/home/u/code/app"}),
	})
}

func FuzzReader(f *testing.F) { readertest.Fuzz(f, Reader{}, transcript) }
