package identity

import (
	"context"
	"os"
	"os/user"
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/ledger"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
)

// Local holds the names from the user's settings, and those of the current user and machine.
func Local(settings redact.Settings) Set {
	s := Set{}
	s.Add(Named, settings.Identities...)
	if current, err := user.Current(); err == nil {
		s.addName(User, current.Username[strings.LastIndexByte(current.Username, '\\')+1:])
		s.addName(User, current.Name)
	}
	if home, err := os.UserHomeDir(); err == nil {
		s.addOwner(evidence.ParsePath(home))
	}
	if host, err := os.Hostname(); err == nil {
		s.addHost(host)
	}
	return s
}

// Anonymous reports whether a user or host name is one that examples and build machines use.
func Anonymous(name string) bool {
	return slices.Contains([]string{
		"admin", "app", "default", "dev", "example", "guest", "linuxbrew", "localhost", "me", "name", "node", "public",
		"root", "runner", "shared", "someone", "test", "ubuntu", "user", "username", "vscode", "you",
	}, strings.ToLower(name))
}

func (s Set) addName(kind Kind, name string) {
	if !Anonymous(name) {
		s.Add(kind, name)
	}
}

func (s Set) addHost(host string) {
	short, _, _ := strings.Cut(host, ".")
	s.addName(Host, host)
	s.addName(Host, short)
}

func (s Set) addOwner(p evidence.Path) { s.addName(User, p.Home().Base()) }

// AddUsers takes in whose home folders the ledger's records name.
func (s Set) AddUsers(l *ledger.Ledger) error {
	workspaces, err := l.Workspaces()
	for _, workspace := range workspaces {
		s.addOwner(workspace.Path)
	}
	return err
}

// AddEvidence takes in every private value that the ledger knows of its sources and of the replayed project,
// the secrets in the project's records among them. It shows each of the project's events to visit on the way.
func (s Set) AddEvidence(ctx context.Context, r *project.Recovery, redactor redact.Redactor, visit func(*evidence.Event)) error {
	s.AddResult(r.Result)
	sources, err := r.Ledger.Sources()
	if err != nil {
		return err
	}
	for _, source := range sources {
		s.addWorkspace(source.Workspace)
		s.addPath(evidence.ParsePath(source.Origin))
		s.Add(Session, source.Session)
		s.Add(Digest, source.Digest)
	}
	for event, err := range r.Events(ctx) {
		if err != nil {
			return err
		}
		s.addWorkspace(event.Workspace)
		for _, action := range event.Actions {
			s.addAction(action)
			for _, text := range TextsOf(action) {
				s.AddSecrets(redactor.Secrets(text))
			}
		}
		visit(event)
	}
	return nil
}

// AddSecrets takes in values that are secrets, whatever else they are.
func (s Set) AddSecrets(values []string) {
	for _, value := range values {
		s[value] = Secret
	}
}

// Secrets lists the values that are secrets, in no order.
func (s Set) Secrets() []string {
	var secrets []string
	for value, kind := range s {
		if kind == Secret {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// AddResult takes in the names and ids in a replay.
func (s Set) AddResult(result *replay.Result) {
	s.addWorkspace(result.Root)
	for _, session := range result.Sessions {
		s.addWorkspace(session.Workspace)
		s.Add(Session, session.ID)
	}
	for _, incident := range result.Incidents {
		s.Add(Digest, incident.ID, incident.Record)
		for _, target := range incident.Targets {
			s.addPath(target)
		}
	}
	for _, history := range result.Histories {
		s.addRelative(history.Path)
	}
	for _, file := range slices.Concat(result.Files, result.Lost, result.Later) {
		s.addRelative(file.Path)
	}
}

func (s Set) addWorkspace(folder evidence.Path) {
	s.addOwner(folder)
	if folder != folder.Home() {
		s.Add(Project, folder.Base())
	}
	s.addPath(folder)
}

// addPath takes in a path and the folders above it, each of which may be found alone.
func (s Set) addPath(p evidence.Path) {
	s.addOwner(p)
	for ; p != p.Dir() && s[string(p)] == ""; p = p.Dir() {
		s.Add(Path, string(p))
	}
}

func (s Set) addRelative(file string) {
	s.Add(File, file, path.Base(file))
	s.Add(Folder, strings.Split(path.Dir(file), "/")...)
}

func (s Set) addAction(action evidence.Action) {
	switch a := action.(type) {
	case evidence.Head:
		if !slices.Contains([]string{"main", "master", "HEAD"}, a.Branch) {
			s.Add(Branch, a.Branch)
		}
		s.Add(Digest, a.Commit, a.Commit[:min(len(a.Commit), 7)])
	case evidence.Snapshot:
		s.Add(Digest, a.Tree)
	case evidence.Run:
		s.addPath(a.Dir)
		if answer := strings.TrimSpace(a.Output.Text); a.Exit.Code == 0 && !strings.Contains(answer, "\n") {
			switch a.Script {
			case "hostname", "uname -n":
				s.addHost(answer)
			case "whoami", "id -un", "git config user.name", "git config user.email":
				s.addName(User, answer)
			}
		}
	}
	for _, p := range PathsOf(action) {
		s.addPath(p)
		s.Add(File, p.Base())
	}
}
