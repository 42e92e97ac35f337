package reports

import (
	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/replay/git"
)

// Moment is the point of the timeline that the tree shows.
type Moment struct {
	Kind     replay.MomentKind `json:"kind"`
	Incident string            `json:"incident,omitempty"`
	Time     evidence.Time     `json:"time,omitzero"`
}

// MomentOf gives a replay's moment as it is reported.
func MomentOf(result *replay.Result) Moment {
	return Moment{result.Moment.Kind, result.Moment.Incident, result.Moment.Time}
}

// Base is the commit that gave the starting tree. Unless it was Named, it was chosen by its date.
type Base struct {
	Commit string        `json:"commit"`
	Time   evidence.Time `json:"time,omitzero"`
	Named  bool          `json:"named"`
}

func baseOf(result *replay.Result) *Base {
	if result.Base == nil {
		return nil
	}
	return &Base{result.Base.ID, result.Base.Time, result.Base.Named}
}

// Commands says how much of the shell's work could be followed.
type Commands struct {
	Total      int       `json:"total"`
	Changing   int       `json:"changing"`
	Modelled   int       `json:"modelled"`
	Unmodelled []Program `json:"unmodelled"`
}

// Program is how often a program was met that could not be followed.
type Program struct {
	Program string `json:"program"`
	Count   int    `json:"count"`
}

func commandsOf(result *replay.Result) Commands {
	c := result.Commands
	return Commands{c.Total, c.Changing, c.Modelled, each(c.Unmodelled, func(p replay.ProgramCount) Program { return Program(p) })}
}

// Link is a symbolic link that the project held. None is ever created.
type Link struct {
	Path   string `json:"path"`
	Target string `json:"target"`
}

func linksOf(result *replay.Result) []Link {
	return each(result.Links, func(link replay.Link) Link { return Link(link) })
}

// Commit is a commit that the records show and the base does not hold.
type Commit struct {
	ID      string        `json:"id,omitempty"`
	Message string        `json:"message"`
	Branch  string        `json:"branch,omitempty"`
	Time    evidence.Time `json:"time,omitzero"`
	Paths   []string      `json:"paths"`
}

func commitsOf(result *replay.Result) []Commit {
	return each(result.Commits, func(c git.Commit) Commit {
		return Commit{c.ID, c.Message, c.Branch, c.Time, each(c.Files, func(file git.CommitFile) string { return file.Path })}
	})
}

// each converts a list. The result is never nil, which JSON would show as null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
