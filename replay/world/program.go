package world

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

// Call is one start of a program, with its arguments expanded.
type Call struct {
	// Args begins with the program's name.
	Args []Arg
	// Dir is unknown after a change of folder that could not be followed.
	Dir   evidence.Path
	Stdin text.Text
	Time  evidence.Time
	// Exit is what the record implies for this call.
	Exit evidence.Exit
	// Output is the stretch of the recorded output that holds this call's. It is not Recorded
	// if the output went to a file or through a filter that could have altered its lines.
	Output evidence.Output
	// Alone says that no other program wrote any of that stretch.
	Alone bool
	// Maybe says that the call may not have run.
	Maybe bool
}

// Arg is one expanded argument. If it is not Known, Value is the word as it was written.
type Arg struct {
	Value string
	Known bool
}

// Reply is what a modelled program did.
type Reply struct {
	Effects []Effect
	Stdout  text.Text
	Exit    evidence.Exit
	// Unmodelled says that the program may have changed files in a way that Effects only cast doubt on.
	Unmodelled bool
}

// Git models the git program. A value never changes, so a run may be tried and thrown away.
type Git interface {
	Run(call Call, disk Disk) (Reply, Git)
}
