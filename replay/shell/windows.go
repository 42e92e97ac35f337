package shell

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/shell/windows"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// maxHandovers bounds how often PowerShell and bash may start each other.
const maxHandovers = 2

// guest is a program that PowerShell or cmd started, which is modelled as a task of its own.
type guest struct {
	handovers int
	stdin     text.Text
	// crowded says that others printed some of the output.
	crowded bool
}

// windowsScript is a whole command in PowerShell or cmd.
func (sh *shell) windowsScript() {
	sh.mayStall()
	result := windows.Run(sh.run, sh.windowsHost())
	sh.adopt(result, string(sh.run.Shell))
	sh.enter(result.Dir)
}

// windowsProgram is one of those shells, started from bash.
func (c *command) windowsProgram() evidence.Exit {
	c.mayStall()
	call := c.call(true)
	if c.out == &c.terminal {
		call.Output, call.Alone = c.run.Output, c.site == nil && len(c.terminal.chunks) == 0 && len(c.commands) == 1
	}
	result := windows.Start(call, c.windowsHost())
	c.delegated = true
	c.adopt(result, c.name)
	if result.Unmodelled {
		c.standBy()
	}
	c.chatter(chunk{})
	return evidence.Exit{}
}

func (sh *shell) adopt(result windows.Result, shell string) {
	destroyed, moved := sh.destroyed, false
	sh.do(result.Effects...)
	for _, call := range result.Calls {
		call.Maybe, moved = call.Maybe || !sh.certain(), moved || call.Dir.Key() != sh.run.Dir.Key()
		sh.calls = append(sh.calls, call)
	}
	if sh.destroyed && !destroyed {
		sh.changedDir = moved
	}
	if result.Unmodelled {
		sh.unmodelled = append(sh.unmodelled, shell)
	}
}

func (sh *shell) windowsHost() windows.Host {
	return windows.Host{Disk: sh.disk, Home: sh.Home, Time: sh.Time, Env: sh.Env, Outside: sh.runGuest}
}

func (sh *shell) runGuest(call world.Call, disk world.Disk) world.Reply {
	run := evidence.Run{Dir: call.Dir, Exit: call.Exit, Output: call.Output, Envelope: sh.run.Envelope}
	for _, arg := range call.Args {
		if !arg.Known {
			arg.Value = hole(anything, arg.Value)
		}
		run.Argv = append(run.Argv, arg.Value)
	}
	machine := sh.Machine
	machine.Disk, machine.Git = disk, sh.git
	t := newTask(run, machine)
	t.guest = &guest{handovers: 1, stdin: call.Stdin, crowded: !call.Alone}
	if sh.guest != nil {
		t.guest.handovers += sh.guest.handovers
	}
	if t.guest.handovers > maxHandovers {
		return world.Reply{Effects: []world.Effect{world.Doubt{Path: sh.Root, Why: text.UnknownProgram}}, Stdout: text.Unknown(), Unmodelled: true}
	}
	result := t.model()
	sh.git, sh.unmodelled = result.Git, append(sh.unmodelled, result.Unmodelled...)
	if len(result.Calls) > 0 && result.Calls[0].Args[0] != call.Args[0] {
		sh.calls = append(sh.calls, result.Calls...) // what a wrapper started
	}
	return world.Reply{Effects: result.Effects, Stdout: text.Unknown()}
}

// host gives a guest its input and its share of the output.
func (sh *shell) host(g *guest) {
	if !g.stdin.IsUnknown() && g.stdin.Known() != "" {
		sh.in = &input{chunks: []chunk{ofText(g.stdin)}, opened: sh.certainty()}
	}
	if g.crowded {
		sh.print(chunk{})
	}
}
