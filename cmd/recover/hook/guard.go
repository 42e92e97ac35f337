package hook

import (
	"fmt"
	"os"
	"path/filepath"

	"example.com/recover/evidence"
	"example.com/recover/replay/policy"
	"example.com/recover/replay/shell"
)

// Guard judges actions in one workspace of this machine.
type Guard struct {
	machine shell.Machine
	policy  policy.Policy
}

// Defaults is the built-in policy with the places of every agent, for a workspace and a home folder on any machine.
func Defaults(root, home evidence.Path) policy.Policy {
	// Claude Code gives each session a scratch folder, which on Windows lies in the home folder.
	p := policy.Policy{Notes: []string{"~/AppData/Local/Temp/claude/*/scratchpad/*"}}
	p.Settings = append(p.Settings, root.Resolve(projectPolicy))
	for _, config := range []string{".config", "Library/Application Support", "AppData/Roaming"} {
		p.Settings = append(p.Settings, home.Resolve(config+"/"+userPolicy))
	}
	for _, h := range Harnesses() {
		h.addPlaces(&p, home.Resolve(h.folder), true)
		h.addPlaces(&p, root.Resolve(h.folder), false)
	}
	return p
}

func (h Harness) addPlaces(p *policy.Policy, folder evidence.Path, withNotes bool) {
	for _, name := range h.files {
		p.Settings = append(p.Settings, folder.Resolve(name))
	}
	for _, name := range h.notes {
		if withNotes && folder != "" {
			p.Notes = append(p.Notes, string(folder.Resolve(name)))
		}
	}
}

const (
	userPolicy    = "recover/policy.json"
	projectPolicy = ".recover/policy.json"
)

func userPolicyPath() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, userPolicy), err
}

// UserPolicy reads the current user's policy file, if there is one.
func UserPolicy() (policy.File, error) {
	path, err := userPolicyPath()
	if err != nil {
		return policy.File{}, err
	}
	return readPolicy(path, policy.Parse)
}

func readPolicy(path string, parse func([]byte) (policy.File, error)) (policy.File, error) {
	data, err := readOptional(path)
	if data == nil || err != nil {
		return policy.File{}, err
	}
	file, err := parse(data)
	if err != nil {
		return file, fmt.Errorf("the policy %s is refused: %w", path, err)
	}
	return file, nil
}

// Workspace is the repository around an absolute folder, or else the folder. A repository at or above the home folder does not count.
func Workspace(start string) string {
	home, _ := os.UserHomeDir() // New reports its absence
	for dir := start; dir != filepath.Dir(dir) && !evidence.ParsePath(dir).Contains(evidence.ParsePath(home)); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return start
}

// New reads the policies for a session that started in the folder start, in the workspace root. Both are absolute.
func New(root, start string, canAsk bool) (*Guard, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	m := shell.Machine{Root: evidence.ParsePath(root), Home: evidence.ParsePath(home), Env: os.LookupEnv}
	if m.Root == "" || m.Home == "" {
		return nil, fmt.Errorf("the workspace %q and the home folder %q must be absolute paths", root, home)
	}
	g := &Guard{m, Defaults(m.Root, m.Home)}
	p := &g.policy
	if p.User, err = UserPolicy(); err != nil {
		return nil, err
	}
	own, _ := userPolicyPath() // UserPolicy has checked it
	p.CanAsk, p.Settings, p.User.Folders = canAsk, append(p.Settings, evidence.ParsePath(own)), append(p.User.Folders, start)
	for _, h := range Harnesses() {
		h.addPlaces(p, evidence.ParsePath(h.userFolder(home)), true)
		h.addPlaces(p, evidence.ParsePath(start).Resolve(h.folder), false)
	}
	for dir, below := start, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		path := filepath.Join(dir, projectPolicy)
		file, err := readPolicy(path, policy.ParseProject)
		if err != nil {
			return nil, err
		}
		p.Projects, p.Settings = append(p.Projects, file.From(evidence.ParsePath(dir))), append(p.Settings, evidence.ParsePath(path))
	}
	return g, nil
}

// Judge decides on an action as the disk is now. It runs nothing and writes nothing.
func (g *Guard) Judge(action evidence.Action) policy.Decision {
	m := g.machine
	m.Disk = newDisk()
	return policy.Judge(action, m, g.policy)
}
