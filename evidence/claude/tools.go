package claude

import (
	"strings"

	"example.com/recover/evidence/toolcall"
)

// tool is a class of tools that Decode treats alike.
type tool uint8

const (
	harmlessTool tool = iota
	unknownTool
	readTool
	writeTool
	editTool
	notebookTool
	shellTool
	searchTool
	planTool
	// outsideTool brings in text from the web or from a tool server.
	outsideTool
)

// classify classes a tool by its name and by whether its input names a place or holds code.
func classify(name string, addressed bool) tool {
	switch name {
	case "Read", "NotebookRead":
		return readTool
	case "Write":
		return writeTool
	case "Edit", "MultiEdit":
		return editTool
	case "NotebookEdit":
		return notebookTool
	case "Bash", "PowerShell", "Monitor":
		return shellTool
	case "Glob", "Grep":
		return searchTool
	case "ExitPlanMode", "exit_plan_mode":
		return planTool
	case "WebFetch", "WebSearch", "ReadMcpResourceTool":
		return outsideTool
	case "LS", "LSP", "Skill", "SlashCommand", "Workflow", "EnterWorktree", "SendUserFile", "Artifact":
		return harmlessTool
	}
	served := strings.HasPrefix(name, "mcp__")
	switch {
	case addressed && !(served && toolcall.OnlyLooks(name)):
		return unknownTool
	case served:
		return outsideTool
	}
	return harmlessTool
}

func (t tool) namesFile() bool {
	return t == readTool || t == writeTool || t == editTool || t == notebookTool || t == unknownTool
}
