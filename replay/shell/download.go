package shell

import (
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
)

func (c *command) download() evidence.Exit {
	c.mayStall()
	var targets []string
	if c.name == "curl" {
		line := flags.Spec{Short: "Oo:D:c:H:d:X:u:w:A:e:F:T:b:m:x:", Long: "output=o remote-name=O dump-header=D cookie-jar=c header=H data=d"}.Parse(c.args)
		targets = slices.Concat(line.Values('o'), line.Values('D'), line.Values('c'))
		if line.Has("O") {
			targets = append(targets, remoteNames(line.Operands, "")...)
		}
	} else {
		line := flags.Spec{Short: "O:P:o:U:T:t:", Long: "output-document=O directory-prefix=P spider=s"}.Parse(c.args)
		targets = line.Values('O')
		if !line.Has("Os") {
			targets = remoteNames(line.Operands, line.Value('P'))
		}
	}
	for _, name := range targets {
		c.unmodelled = append(c.unmodelled, c.name)
		c.mayWrite(name)
	}
	c.chatter(chunk{})
	return evidence.Exit{}
}

func remoteNames(urls []string, folder string) (names []string) {
	for _, url := range urls {
		url, _, _ = strings.Cut(url, "?")
		if isKnown(url) && strings.Count(url, "/") > 2 && !strings.HasSuffix(url, "/") {
			names = append(names, joinName(folder, path.Base(url)))
		}
	}
	return names
}
