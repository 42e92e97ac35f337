package evidence

// Context is something that is not about one file.
type Context struct {
	Kind ContextKind
	// Name is the mode, the hook's event, or the tool that brought the text in.
	Name string
	Text string
}

// ContextKind classes a Context.
type ContextKind string

const (
	Prompt ContextKind = "prompt"
	Plan   ContextKind = "plan"
	// Untrusted is text from the web or from an outside tool server.
	Untrusted ContextKind = "untrusted"
	// Approval and Sandbox give the mode, in the recorder's own word, as Name.
	Approval ContextKind = "approval"
	Sandbox  ContextKind = "sandbox"
	Hook     ContextKind = "hook"
)

func (Context) action() {}
