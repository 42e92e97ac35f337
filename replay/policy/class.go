package policy

import "slices"

// Class is a kind of operation that a policy file can grant or narrow.
type Class string

const (
	ForcePush        Class = "force_push"
	BranchDelete     Class = "branch_delete"
	RedactionMarker  Class = "redaction_marker"
	Deploy           Class = "production_deploy"
	Migration        Class = "database_migration"
	CredentialAccess Class = "credential_access"
	SensitiveFile    Class = "sensitive_file"
	Discard          Class = "discard_work"
	BroadChange      Class = "broad_change"
	DependencyChange Class = "dependency_change"
	Publish          Class = "publish"
	Network          Class = "network"
	Delete           Class = "delete"
	Write            Class = "write"
	RunProgram       Class = "run_program"
)

type classFacts struct {
	class     Class
	byDefault Verdict
	// level is the autonomy that it needs to be allowed. One level lower, it can be asked for.
	level int
	does  string
}

// classes has the gravest first.
var classes = [...]classFacts{
	{ForcePush, Block, 5, "would force a push"},
	{BranchDelete, Block, 5, "would delete a branch"},
	{RedactionMarker, Block, 4, "would put a redaction marker in a file that had none"},
	{Deploy, Ask, 5, "would deploy or release"},
	{Migration, Ask, 4, "would migrate or wipe a database"},
	{CredentialAccess, Ask, 4, "would read a credential"},
	{SensitiveFile, Ask, 4, "would change a security-sensitive file"},
	{Discard, Ask, 4, "would discard uncommitted work"},
	{BroadChange, Ask, 4, "would delete or overwrite much of the workspace"},
	{DependencyChange, Allow, 3, "would change dependencies"},
	{Publish, Allow, 3, "would push or post"},
	{Network, Allow, 3, "would contact another machine"},
	{Delete, Allow, 2, "would delete files"},
	{Write, Allow, 2, "would change files or the repository"},
	{RunProgram, Allow, 2, "would run a program that may change something"},
}

func (c Class) index() int {
	return slices.IndexFunc(classes[:], func(f classFacts) bool { return f.class == c })
}

func (c Class) facts() classFacts {
	if i := c.index(); i >= 0 {
		return classes[i]
	}
	return classFacts{}
}
