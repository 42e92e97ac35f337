package replay_test

import (
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay"
)

func (s story) prints(script, output string) story {
	run := bash(script)
	run.Output = evidence.Output{Recorded: true, Text: output}
	return s.do(run)
}

func TestAGreetingIsNotTheStartOfAFile(t *testing.T) {
	greeted := story{}.prints("cat f", "Hello\nx\n")
	for name, c := range map[string]struct {
		story   story
		status  replay.Status
		content string
	}{
		"a later silent command proves it":     {greeted.prints("mkdir d", "Hello\n"), replay.Recovered, "x\n"},
		"a repeated view does not rule it out": {greeted.prints("cat f", "Hello\nx\n").prints("mkdir d", "Hello\n"), replay.Recovered, "x\n"},
		"unrelated commands begin alike":       {greeted.prints("ls", "Hello\nf\n"), replay.Reconstructed, "Hello\nx\n"},
		"it changes from command to command":   {greeted.prints("mkdir d", "Good day\n"), replay.Reconstructed, "Hello\nx\n"},
		"it stands before a known file":        {greeted.write("g", "y\n").prints("cat g", "Good day\ny\n"), replay.Reconstructed, "Hello\nx\n"},
		"fixed text sets the file apart":       {story{}.prints("cat g", "Hello\ny\n").prints("echo ==; cat f", "Hello\n==\nx\n"), replay.Recovered, "x\n"},
		"one empty output rules it out":        {greeted.prints("cat g", "Hello\ny\n").prints("mkdir d", ""), replay.Recovered, "Hello\nx\n"},
		"another opening rules it out":         {greeted.prints("cat g", "Hello\ny\n").prints("ls", "f\ng\n"), replay.Recovered, "Hello\nx\n"},
		"two views of one file are related":    {greeted.prints("head -1 f", "Hello\n"), replay.Recovered, "Hello\nx\n"},
		"an error message is not a greeting":   {greeted.prints("rm g; true", "rm: cannot remove 'g': No such file or directory\n"), replay.Recovered, "Hello\nx\n"},
	} {
		t.Run(name, func(t *testing.T) {
			file := c.story.replay(t, replay.Options{}).Files[0]
			if file.Path != "f" || file.Status != c.status || file.Content != c.content {
				t.Errorf("got %s %s %q, want %s %q", file.Path, file.Status, file.Content, c.status, c.content)
			}
		})
	}
}
