package codex

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// tool is a class of tools that Decode treats alike.
type tool uint8

const (
	harmlessTool tool = iota
	unknownTool
	patchTool
	commandTool
	stdinTool
	scriptTool
	planTool
	// outsideTool brings in text from the web or from a tool server.
	outsideTool
)

// request is what the model asked of a tool.
type request struct {
	name string
	tool tool
	// A function has args, and a free-form tool has input.
	args  jsontree.Node
	input string
}

func requestOf(payload jsontree.Node) request {
	r := request{name: payload.Get("name").String(), input: payload.Get("input").String()}
	if payload.Get("type").Is("local_shell_call") {
		r.name, r.args = "local_shell", payload.Get("action")
	} else if arguments := payload.Get("arguments"); arguments.IsString() {
		r.args, _ = jsontree.Parse([]byte(arguments.String())) // Codex refuses arguments that it cannot parse
	}
	if r.name == "apply_patch" && r.input == "" {
		r.input = r.args.Any("input", "patch").String()
	}
	if namespace := payload.Get("namespace").String(); strings.HasPrefix(namespace, "mcp__") {
		r.name = strings.TrimSuffix(namespace, "__") + "__" + r.name
	}
	r.classify()
	return r
}

// servedRequest reads the record of a tool server's call.
func servedRequest(item jsontree.Node) request {
	if invocation := item.Get("invocation"); invocation.Exists() {
		item = invocation
	}
	r := request{name: "mcp__" + item.Get("server").String() + "__" + item.Get("tool").String(), args: item.Get("arguments")}
	r.classify()
	return r
}

func (r *request) classify() {
	served := strings.Contains(r.name, "__") || strings.HasPrefix(r.name, "read_mcp_")
	addressed := r.input != "" || r.args.Any("path", "paths", "file_path", "filePath", "relative_path", "destination", "command", "cmd", "code", "script", "patch").Exists()
	switch r.name {
	case "apply_patch":
		r.tool = patchTool
	case "shell", "shell_command", "exec_command", "local_shell", "container.exec":
		r.tool = commandTool
	case "write_stdin":
		r.tool = stdinTool
	case "exec":
		r.tool = scriptTool
	case "update_plan":
		r.tool = planTool
	case "grep_files":
	default:
		if addressed && !toolcall.OnlyLooks(r.name) {
			r.tool = unknownTool
		} else if served {
			r.tool = outsideTool
		}
	}
}

// run is the command that a request asks for.
func (r request) run(setting evidence.Setting) evidence.Run {
	run := newRun(setting, r.args.Any("workdir", "working_directory").String(), r.args.Get("shell").String())
	if command := r.args.Any("cmd", "command"); command.IsString() {
		run.Script = command.String()
	} else {
		setArgv(&run, stringsOf(command))
	}
	return run
}

// newRun is a command as yet without its text. Its shell is the user's own, unless it names another.
func newRun(setting evidence.Setting, workdir, shell string) evidence.Run {
	run := evidence.Run{Dir: setting.Dir.Resolve(workdir), Envelope: envelopeRules(setting.Version, false)}
	run.Shell = cmp.Or(shellNamed(shell), shellNamed(memoOf(setting).shell), toolcall.LoginShell(setting.Dir))
	return run
}

func shellNamed(program string) evidence.Shell {
	switch strings.TrimSuffix(strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:]), ".exe") {
	case "bash", "sh":
		return evidence.Bash
	case "zsh":
		return evidence.Zsh
	case "powershell", "pwsh":
		return evidence.PowerShell
	case "cmd":
		return evidence.Cmd
	}
	return ""
}

// setArgv gives run the script that argv hands to a shell, or else argv itself.
func setArgv(run *evidence.Run, argv []string) {
	if n := len(argv); n >= 3 && shellNamed(argv[0]) != "" && slices.Contains([]string{"-c", "-lc", "-command", "/c"}, strings.ToLower(argv[n-2])) &&
		!slices.ContainsFunc(argv[1:n-2], func(flag string) bool { return !strings.HasPrefix(strings.ToLower(flag), "-no") }) {
		run.Shell, run.Script, run.Argv = shellNamed(argv[0]), argv[n-1], nil
		return
	}
	run.Script, run.Argv = "", argv
}

func stringsOf(list jsontree.Node) []string { return slices.Collect(list.Strings()) }
